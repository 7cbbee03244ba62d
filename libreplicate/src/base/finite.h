// Tests for NaN and infinity that a game's -ffast-math cannot remove. They guard the numbers that come from the game or
// from the network.
//
// The library must use these tests, and never std::isfinite or std::isnan. An unoptimised build calls those as inline
// functions, and the linker keeps one copy of each for the whole program. That copy may be the game's, which assumes
// that every number is finite.
#pragma once

#include <bit>
#include <cfloat>
#include <cstdint>
#include <limits>

// The CMake build undoes these options for our sources. Any other build must do the same.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(_M_FP_FAST)
#error "Fast math breaks Replicate's checks on input. Compile its sources with -fno-fast-math or /fp:precise, last."
#endif
// The x87 unit of a 32-bit x86 keeps extra precision between operations, and so would round values differently.
#if FLT_EVAL_METHOD == 2
#error "Compile Replicate's sources with -msse2 -mfpmath=sse."
#endif
static_assert(sizeof(0.1) == sizeof(double), "Compile Replicate's sources without -fsingle-precision-constant.");

namespace replicate::impl {

// The bits of a number without its sign. As integers, a NaN's are above infinity's, and a finite number's are below.
constexpr std::uint64_t magnitude_bits(double value) { return std::bit_cast<std::uint64_t>(value) << 1U; }
inline constexpr std::uint64_t kInfinityBits = magnitude_bits(std::numeric_limits<double>::infinity());

constexpr bool is_finite(double value) { return magnitude_bits(value) < kInfinityBits; }
constexpr bool is_nan(double value) { return magnitude_bits(value) > kInfinityBits; }

}  // namespace replicate::impl
