#include "link/simulator/in_flight_queue.h"

#include <algorithm>
#include <utility>

namespace replicate::impl {

void InFlightQueue::send(Time now, InFlightPacket packet) {
  if (packet.kind == LinkEvent::Kind::Packet) ++conditioner().stats.packets;
  conditioner().stats.bytes += packet.bytes.size();
  if (packet.channel != Channel::Reliable) {
    send_unreliable(now, std::move(packet));
    return;
  }
  reliable_bytes_ += packet.bytes.size();
  reliable_.push_back({std::move(packet)});
  attempt(now, reliable_.back());
}

void InFlightQueue::retry(Time now) {
  for (Reliable& reliable : reliable_) {
    if (!reliable.arrival && reliable.next_attempt <= now) attempt(now, reliable);
  }
}

std::optional<InFlightPacket> InFlightQueue::receive(Time now) {
  const Arrival never{now + 1, 0};
  const Arrival reliable = reliable_.empty() ? never : reliable_.front().arrival.value_or(never);
  const Arrival unreliable = unreliable_.empty() ? never : unreliable_.begin()->first;
  if (std::min(reliable, unreliable) >= never) return std::nullopt;

  std::optional<InFlightPacket> packet =
      reliable < unreliable ? take_reliable() : std::move(unreliable_.extract(unreliable_.begin()).mapped());
  if (packet->kind == LinkEvent::Kind::Packet) ++conditioner().stats.delivered;
  return packet;
}

std::optional<InFlightPacket> InFlightQueue::take_reliable() {
  if (reliable_.empty()) return std::nullopt;
  InFlightPacket packet = std::move(reliable_.front().packet);
  reliable_.pop_front();
  reliable_bytes_ -= packet.bytes.size();
  return packet;
}

rep_simulated_packet InFlightQueue::filter(Time now, InFlightPacket& packet, std::uint32_t attempt) {
  rep_simulated_packet filtered{};
  if (network_.filter == nullptr || packet.kind != LinkEvent::Kind::Packet) return filtered;
  filtered.size = sizeof(filtered);
  filtered.direction = direction_;
  filtered.traffic = static_cast<rep_traffic>(packet.channel);
  filtered.attempt = attempt;
  filtered.time = now;
  filtered.length = packet.bytes.size();
  // The filter may lengthen the packet up to kMaxPacket. Only an encrypted packet can be larger than that already.
  const std::size_t most = std::max(packet.bytes.size(), kMaxPacket);
  packet.bytes.resize(most);
  filtered.data = packet.bytes.data();

  network_.filter(network_.filter_user, &filtered);

  packet.bytes = Buffer(filtered.data, filtered.data + std::min(filtered.length, most));
  filtered.delay = std::max<Time>(filtered.delay, 0);
  if (filtered.drop) ++conditioner().stats.lost;
  return filtered;
}

void InFlightQueue::send_unreliable(Time now, InFlightPacket packet) {
  const rep_simulated_packet fate = filter(now, packet, 1);
  if (fate.drop) return;
  const std::uint64_t copies = std::uint64_t{fate.copies} + (conditioner().duplicates() ? 1 : 0);
  conditioner().stats.duplicated += copies;
  for (std::uint64_t i = 0; i <= copies; ++i) {
    if (const auto arrival = conditioner().transmit(now, packet.bytes.size())) {
      unreliable_.emplace(Arrival{*arrival + fate.delay, sent_++}, packet);
    }
  }
}

void InFlightQueue::attempt(Time now, Reliable& reliable) {
  // The filter works on a copy, so that a repeat starts from the sender's bytes again.
  InFlightPacket packet = reliable.packet;
  const rep_simulated_packet fate = filter(now, packet, ++reliable.attempts);
  const std::optional<Time> arrival = fate.drop ? std::nullopt : conditioner().transmit(now, packet.bytes.size());
  if (!arrival) {
    reliable.next_attempt = now + network_.retry_delay();
    return;
  }
  reliable_bytes_ = reliable_bytes_ - reliable.packet.bytes.size() + packet.bytes.size();
  reliable.packet = std::move(packet);
  reliable.arrival = {*arrival + fate.delay, sent_++};
}

}  // namespace replicate::impl
