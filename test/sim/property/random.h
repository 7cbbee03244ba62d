#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace property {

// The standard fixes the engine's output but not its distributions', so these are made by hand.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(bits() % count); }
  double between(double low, double high) { return low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53; }
  bool chance(double share) { return between(0, 1) < share; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return pick(choices);
  }
  template <class Range>
  const auto& pick(const Range& range) {
    return *std::next(range.begin(), below(range.size()));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace property
