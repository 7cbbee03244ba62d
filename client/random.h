// The bots' seeded random choices. It avoids the standard distributions, whose results differ between libraries, so
// that --seed gives the same choices everywhere.
#pragma once

#include <cstdint>
#include <random>

namespace replicate::client {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  // From 0 to `most`, both included.
  std::uint64_t up_to(std::uint64_t most) { return most == UINT64_MAX ? bits() : bits() % (most + 1); }
  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(bits() >> 11U) * 0x1p-53;
  }
  bool chance(double share) { return between(0, 1) < share; }
  // `items` must not be empty.
  template <class Items>
  auto pick(const Items& items) {
    return items[up_to(items.size() - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace replicate::client
