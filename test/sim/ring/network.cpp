#include "sim/ring/network.h"

namespace ring_test {

Network::Network(std::uint32_t players, const rep::LinkConditions& conditions, std::uint64_t seed)
    : conditions_(conditions) {
  for (Player higher = 1; higher < players; ++higher) {
    for (Player lower = 0; lower < higher; ++lower) {
      const std::uint64_t own_seed = seed << 6U | higher << 3U | lower;
      links_.try_emplace({higher, lower}, conditions, own_seed);
      link(higher, lower).set_filter([this, higher, lower](const rep::SimulatedPacket& packet) {
        const bool down = packet.direction == rep::Direction::ToHost;
        const auto kind = static_cast<Kind>(packet.bytes[0] & 31U);
        return filter ? filter({down ? higher : lower, down ? lower : higher, kind, packet.bytes}) : rep::PacketFate();
      });
    }
  }
}

void Network::set(const rep::LinkConditions& conditions) {
  conditions_ = conditions;
  apply();
}

void Network::cut(Players from, Players to) {
  for (Player player = 0; player < rep::kMaxRingPlayers; ++player) {
    if (has(from, player)) cut_[player] |= to;
  }
  apply();
}

void Network::split(Players side) {
  cut(side, ~side);
  cut(~side, side);
}

void Network::heal() {
  cut_ = {};
  apply();
}

void Network::unplug(Player player, bool unplugged) {
  unplugged_ = unplugged ? unplugged_ | only(player) : unplugged_ & ~only(player);
  apply();
}

void Network::apply() {
  const auto between = [&](Player from, Player to) {
    rep::LinkConditions conditions = conditions_;
    if (has(cut_[from] | unplugged_, to) || has(unplugged_, from)) conditions.loss = 1;
    return conditions;
  };
  for (auto& [ends, each] : links_) {
    each.set(rep::Direction::ToHost, between(ends.first, ends.second));
    each.set(rep::Direction::ToClient, between(ends.second, ends.first));
  }
}

}  // namespace ring_test
