#pragma once

#include <algorithm>
#include <functional>

#include "ring/network/messages.h"

namespace replicate::impl::ring {

// One membership and one server, from one decision to the next.
struct Epoch {
  std::uint32_t id = 0;
  std::uint32_t number = 0;
  std::vector<Player> order;  // From the server.

  PlayerSet members() const { return members_of(order); }
  std::size_t place(Player player) const {
    return static_cast<std::size_t>(std::ranges::find(order, player) - order.begin());
  }
  Player after(Player player) const { return order[(place(player) + 1) % order.size()]; }
  Player before(Player player) const { return order[(place(player) + order.size() - 1) % order.size()]; }
  // 0 for the server, 1 for its predecessor, and so on backward.
  std::size_t succession(Player player) const { return (order.size() - place(player)) % order.size(); }

  // Any two such sets share a member.
  bool is_quorum(PlayerSet players) const {
    const PlayerSet all = members();
    const int twice = 2 * std::popcount(players & all);
    return twice > std::popcount(all) || (twice == std::popcount(all) && (players & all & ~(all - 1)) != 0);
  }

  static PlayerSet members_of(const std::vector<Player>& order) {
    PlayerSet players = 0;
    for (const Player player : order) players |= player_bit(player);
    return players;
  }
};

// Sends a message of the present epoch, unreliably.
using Send = std::function<void(Player to, const Message& message)>;

}  // namespace replicate::impl::ring
