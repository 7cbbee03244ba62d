// The basic types that all of ring/ shares: players, sets of players, a match's parameters, inputs and turns.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <replicate/c/ring.h>

#include "base/bytes.h"
#include "codec/value/value.h"

namespace replicate::impl::ring {

// A player's number, from 0. It stays the same for the whole match.
using Player = std::uint32_t;
constexpr Player kMaxPlayers = REP_MAX_RING_PLAYERS;

// A bit for each player.
using PlayerSet = std::uint32_t;

constexpr PlayerSet player_bit(Player player) { return 1U << player; }
constexpr bool has(PlayerSet players, Player player) { return (players & player_bit(player)) != 0; }
// The set of the players from 0 to `count` - 1.
constexpr PlayerSet first_players(std::uint32_t count) { return player_bit(count) - 1; }

template <class Visit>
void for_each_player(PlayerSet players, Visit visit) {
  for (; players != 0; players &= players - 1) visit(static_cast<Player>(std::countr_zero(players)));
}

// What is fixed when play begins. All but `me` is the same on every machine.
struct Match {
  std::uint32_t players = 1;
  Player me = 0;
  std::uint32_t tick_rate = 30;
  std::uint64_t seed = 0;
  Buffer settings;  // The game's own bytes, which the library does not read.
};

// The wire value of one player's input for one tick.
using Input = std::vector<Word>;

// One tick with the inputs of all players.
struct Turn {
  rep_tick tick = 0;  // The first tick is 1.
  PlayerSet present = 0;
  std::vector<Input> inputs;          // By player. A player who has gone has the neutral input.
  std::optional<std::uint64_t> hash;  // The game's hash after this tick, if a film has one.
};

}  // namespace replicate::impl::ring
