// Seeded random numbers for the arena and the autopilot. Every player must draw the same numbers, or their games would
// diverge. The standard fixes what an engine gives, but not what a distribution makes of it, so this uses none.
#pragma once

#include <cstdint>
#include <random>

namespace cycles {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  int below(int limit) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(limit)); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace cycles
