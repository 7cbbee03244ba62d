// The motion of the four scenes that others have published figures for, rebuilt from their descriptions. Each function
// simulates a warm-up and then `seconds` of play, before anything is replicated.
#pragma once

#include <cstdint>

#include "bench/public/trace.h"
#include "scenes.net.h"

namespace bench::public_scenes {

constexpr int kWarmUpSeconds = 10;

// 250 spheres fly about inside a larger one, collide and tumble, at 30 Hz.
Trace<scenes::net::Asteroid> asteroids(std::uint64_t seed, int seconds);

// Each of these has 500 objects, at 20 Hz. They bob up and down, swing through the origin, or steer at random.
Trace<scenes::net::Mover> move_y(std::uint64_t seed, int seconds);
Trace<scenes::net::Mover> move_all(std::uint64_t seed, int seconds);
Trace<scenes::net::Mover> wander(std::uint64_t seed, int seconds);

// A trace of `objects` objects that live from its first tick to its last, and have no states yet.
template <class State>
Trace<State> empty_scene(std::size_t objects, int tick_rate, int seconds) {
  Trace<State> trace{.tick_rate = static_cast<std::uint32_t>(tick_rate),
                     .ticks = (kWarmUpSeconds + seconds) * tick_rate,
                     .warm_up_ticks = kWarmUpSeconds * tick_rate,
                     .lives = std::vector<Life<State>>(objects)};
  for (Life<State>& life : trace.lives) life.states.reserve(trace.ticks);
  return trace;
}

}  // namespace bench::public_scenes
