// An epoch is a stretch of a match with one fixed ring of members. It lasts from one Decision to the next. The first
// member in the ring's order is its *server*, which sets the pace. MatchSession holds the present epoch, and
// TokenPasser and Recovery are made anew for each.
#pragma once

#include <algorithm>
#include <functional>

#include "ring/network/messages.h"

namespace replicate::impl::ring {

struct Epoch {
  std::uint32_t id = 0;       // Every packet carries it. It also tells matches and forks apart.
  std::uint32_t number = 0;   // How many epochs came before this one.
  std::vector<Player> order;  // The members in the order that the token visits them, starting with the server.

  PlayerSet members() const { return members_of(order); }
  std::size_t place(Player player) const {
    return static_cast<std::size_t>(std::ranges::find(order, player) - order.begin());
  }
  Player after(Player player) const { return order[(place(player) + 1) % order.size()]; }
  Player before(Player player) const { return order[(place(player) + order.size() - 1) % order.size()]; }
  // The player's place in the line to become server: 0 for the server, 1 for the member before it, and so on backward.
  std::size_t succession(Player player) const { return (order.size() - place(player)) % order.size(); }

  // A quorum is more than half of the members, or exactly half with the lowest-numbered member among them. So any two
  // quorums share a member.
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
