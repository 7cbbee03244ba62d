// What every part of a ring speaks of.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <replicate/c/ring.h>

#include "base/bytes.h"
#include "codec/value/value.h"

namespace replicate::impl::ring {

using Player = std::uint32_t;
constexpr Player kMaxPlayers = REP_MAX_RING_PLAYERS;

// A bit for each player.
using PlayerSet = std::uint32_t;

constexpr PlayerSet player_bit(Player player) { return 1U << player; }
constexpr bool has(PlayerSet players, Player player) { return (players & player_bit(player)) != 0; }
constexpr PlayerSet first_players(std::uint32_t count) { return player_bit(count) - 1; }

template <class Visit>
void for_each_player(PlayerSet players, Visit visit) {
  for (; players != 0; players &= players - 1) visit(static_cast<Player>(std::countr_zero(players)));
}

struct Match {
  std::uint32_t players = 1;
  Player me = 0;
  std::uint32_t tick_rate = 30;
  std::uint64_t seed = 0;
  Buffer settings;
};

// The wire value of one player's input for one tick.
using Input = std::vector<Word>;

struct Turn {
  rep_tick tick = 0;  // From 1.
  PlayerSet present = 0;
  std::vector<Input> inputs;  // By player; neutral for those who are gone.
  std::optional<std::uint64_t> hash;
};

}  // namespace replicate::impl::ring
