// Steering by the computer. The arena calls drive() for its bots within each step. The session asks the Autopilot after
// each step, and sends its answer as the local player's input.
#pragma once

#include "arena.h"

namespace cycles {

// Chooses an input for a rider. It swerves when fewer than `foresight` cells are free ahead. Now and then it also
// swerves or boosts at random.
Steer drive(const Arena& arena, const Rider& rider, int foresight, Random& random);

// Plays in place of a person. Unlike a bot it is outside the simulation, so its input travels round the ring and takes
// effect some ticks later.
class Autopilot {
 public:
  Autopilot(std::uint64_t seed, std::uint32_t player) : random_(seed + player + 1), player_(player) {}

  // Call this once a tick. It returns nothing if there is no new input to give.
  std::optional<Steer> decide(const Arena& arena);

 private:
  Random random_;
  std::uint32_t player_;
  // The autopilot gives no input before this tick, so that its last one has time to take effect.
  Tick patient_until_ = 0;
};

}  // namespace cycles
