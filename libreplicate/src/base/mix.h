#pragma once

#include <cstdint>

namespace replicate::impl {

// SplitMix64's finaliser. Rings compare what it gives, so it must not change.
constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ value >> 30U) * 0xbf58476d1ce4e5b9U;
  value = (value ^ value >> 27U) * 0x94d049bb133111ebU;
  return value ^ value >> 31U;
}

}  // namespace replicate::impl
