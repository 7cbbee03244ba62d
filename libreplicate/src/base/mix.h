// Scrambles a 64-bit integer. The spatial grid hashes its cells with it, the network simulator draws random numbers
// from it, and a lockstep ring chains its checksums with it.
#pragma once

#include <cstdint>

namespace replicate::impl {

// This is SplitMix64's finaliser. The members of a ring compare its results over the network, so it must not change.
constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ value >> 30U) * 0xbf58476d1ce4e5b9U;
  value = (value ^ value >> 27U) * 0x94d049bb133111ebU;
  return value ^ value >> 31U;
}

}  // namespace replicate::impl
