// A trace is the state of every object in every tick, known before any of it is played. A public scene computes one,
// and a trace file holds one. playback.h plays either kind to a client.
#pragma once

#include <cstdint>
#include <vector>

namespace bench::public_scenes {

// One object from its spawn to its destruction. `State` is an object type of scenes.fbs or traces.fbs.
template <class State>
struct Life {
  int first_tick = 0;
  std::vector<State> states;  // One for each tick, and at least one.

  // The tick in which the object is destroyed.
  int end_tick() const { return first_tick + static_cast<int>(states.size()); }
  const State& at(int tick) const { return states[tick - first_tick]; }
};

template <class State>
struct Trace {
  std::uint32_t tick_rate = 30;
  int ticks = 0;
  int warm_up_ticks = 0;           // The first ticks, which are played and checked but not measured.
  std::vector<Life<State>> lives;  // In the order of their first ticks.
};

}  // namespace bench::public_scenes
