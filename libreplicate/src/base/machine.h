// Prefetching and SIMD comparisons, with portable versions for processors without SSE2. The host's hot loops use them
// in every tick, to find the variables that changed and those that a client has not yet acknowledged.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define REPLICATE_SSE2
#endif

#include "base/bytes.h"

namespace replicate::impl {

constexpr std::size_t kCacheLine = 64;

// Asks the processor to bring these bytes into its cache.
inline void prefetch_memory([[maybe_unused]] const void* at, [[maybe_unused]] std::size_t size = 1) {
#ifdef __GNUC__
  // The addresses are computed as integers, since `at` may be null and the range may run past what it points to.
  for (std::size_t offset = 0; offset < size; offset += kCacheLine) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(at) + offset));
  }
  asm volatile("");  // Without this, GCC deletes a function that only prefetches.
#endif
}

namespace portable {

// Compares 16 bytes. Bit i of the result is set if byte i differs.
inline std::uint64_t differing_bytes(const void* a, const void* b) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 16; ++i) bits |= std::uint64_t{*offset_by(a, i) != *offset_by(b, i)} << i;
  return bits;
}

// Compares four numbers with `floor`. Bit i of the result is set if number i is greater. All five must be below 2^31,
// because SSE2 compares them as signed.
inline std::uint64_t numbers_above(const std::uint32_t* numbers, std::uint32_t floor) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 4; ++i) bits |= std::uint64_t{numbers[i] > floor} << i;
  return bits;
}

}  // namespace portable

#ifdef REPLICATE_SSE2
// NOLINTBEGIN(portability-simd-intrinsics)
inline std::uint64_t differing_bytes(const void* a, const void* b) {
  return static_cast<std::uint32_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(load<__m128i>(a), load<__m128i>(b)))) ^ 0xffffU;
}

inline std::uint64_t numbers_above(const std::uint32_t* numbers, std::uint32_t floor) {
  const __m128i above = _mm_cmpgt_epi32(load<__m128i>(numbers), _mm_set1_epi32(static_cast<int>(floor)));
  return static_cast<std::uint32_t>(_mm_movemask_ps(_mm_castsi128_ps(above)));
}
// NOLINTEND(portability-simd-intrinsics)
#else
using portable::differing_bytes;
using portable::numbers_above;
#endif

}  // namespace replicate::impl
