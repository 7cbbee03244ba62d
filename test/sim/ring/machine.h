// The settings of a test match, and the state of each player's machine in it. Match updates a Machine in each frame.
// Tests set its faults beforehand, and read what it has seen afterwards.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ring.net.h"
#include "sim/ring/network.h"

namespace ring_test {

using Ring = rep::Ring<net::Pad>;

constexpr Time kNever = Time::max();
constexpr std::int64_t kStampRange = 65535;

struct Options {
  std::uint32_t players = 4;
  std::uint64_t seed = 1;
  rep::LinkConditions link = {.latency = 10ms};
  rep::Tick ticks = 150;  // The game is over after this many ticks.
  std::uint32_t tick_rate = 30;
  Time frame = 16ms;
  Time timeout = 1500ms;
  bool need_majority = false;
  bool no_playout = false;
  bool gatherer = false;  // Players join through a gatherer, and not from a list of addresses.
  bool films = true;
};

struct TakenTurn {
  Players present = 0;
  std::uint64_t state = 0;  // A hash of all turns so far.
  Time at = {};
};

// One player's machine, and all that it has seen.
struct Machine {
  std::optional<Ring> ring;
  std::optional<rep::Endpoint> endpoint;
  std::string film;

  double clock_rate = 1;
  Time paused_until = {};
  Time idle_until = {};     // Until then, the ring runs but the game takes no turns.
  Time between_turns = {};  // The least time that the game needs for a turn.
  rep::Tick desync_at = 0;
  Time dies_at = kNever;
  bool quit = false;

  std::vector<Time> presses;
  std::vector<Time> delays;  // The time from each press to the turn that holds it.
  std::vector<TakenTurn> turns;
  rep::RingStats stats{};
  bool started = false;
  bool forked = false;
  std::map<Player, rep::RingNotice> departures;
  std::map<Player, rep::Tick> desyncs;
  std::optional<rep::Error> end;
  Time ended_at = kNever;

  bool dead() const { return dies_at != kNever; }
  bool running() const { return !dead() && !end; }
  std::uint64_t state() const { return turns.empty() ? 0 : turns.back().state; }
  // The hash that the game reports. It is wrong on purpose in the tick `desync_at`.
  std::uint64_t hash(rep::Tick tick, std::uint64_t state) const { return tick == desync_at ? ~state : state; }
};

// The whole game: it mixes a turn's inputs into a hash.
inline std::uint64_t simulate(std::uint64_t state, const rep::Turn<net::Pad>& turn) {
  const auto add = [&](std::uint64_t value) { state = (std::rotl(state, 23) ^ value) * 0x9e3779b97f4a7c15U; };
  add(turn.present);
  for (const net::Pad& pad : turn.inputs) add(std::uint64_t{pad.stamp} << 16U | pad.shot);
  return state;
}

}  // namespace ring_test
