// Seeded random choices for the tests and the benchmarks.
//
// The standard fixes what an engine gives, but not what a distribution makes of it. These distributions are written
// out, so that a seed makes the same choices everywhere. The tests' chosen seeds and the benchmarks' published bytes
// depend on every draw, so no formula here may change.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace support {

class SplitMix64 {
 public:
  explicit SplitMix64(std::uint64_t seed) : state_(seed) {}

  std::uint64_t operator()() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

 private:
  std::uint64_t state_;
};

// `Engine` gives 64 bits for each call, and `between` computes in `Real`. Each method draws from the engine once.
template <class Engine, class Real>
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  std::uint8_t byte() { return static_cast<std::uint8_t>(bits()); }
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(bits() % count); }
  Real between(Real low, Real high) { return low + (high - low) * static_cast<Real>(unit()); }
  bool chance(double probability) { return unit() < probability; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return pick(choices);
  }
  // `range` must not be empty.
  template <class Range>
  const auto& pick(const Range& range) {
    return *std::next(range.begin(), below(range.size()));
  }

 private:
  // At least 0, and below 1.
  double unit() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  Engine engine_;
};

using TestRandom = Random<std::mt19937_64, double>;
// This one is cheap to seed, because the mixed scene makes a new one for each incident.
using BenchRandom = Random<SplitMix64, float>;

}  // namespace support
