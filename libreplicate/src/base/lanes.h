// Arithmetic on four 32-bit numbers at once, with a portable version for processors without SSE2. The predictive
// encoding uses it for every block of every delta. Both versions give the same results to the bit.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/machine.h"

namespace replicate::impl {

using FourWords = std::array<std::uint32_t, 4>;
using FourBytes = std::array<std::uint8_t, 4>;

namespace portable {

// Sums and differences wrap round.
class Lanes {
 public:
  explicit Lanes(const FourWords& words) : words_(words) {}
  FourWords words() const { return words_; }

  Lanes operator+(Lanes other) const {
    return each(other, [](std::uint32_t a, std::uint32_t b) { return a + b; });
  }
  Lanes operator-(Lanes other) const {
    return each(other, [](std::uint32_t a, std::uint32_t b) { return a - b; });
  }
  Lanes operator&(Lanes other) const {
    return each(other, [](std::uint32_t a, std::uint32_t b) { return a & b; });
  }

  // Takes each number as signed, and returns how many significant bits its magnitude has above the lowest `skipped`.
  FourBytes widths(FourBytes skipped) const {
    FourBytes widths{};
    for (std::size_t i = 0; i < 4; ++i) {
      const std::uint32_t magnitude = std::min(words_[i], 0 - words_[i]);
      widths[i] = static_cast<std::uint8_t>(std::bit_width(magnitude >> skipped[i]));
    }
    return widths;
  }

 private:
  template <class Operation>
  Lanes each(Lanes other, Operation operation) const {
    for (std::size_t i = 0; i < 4; ++i) other.words_[i] = operation(words_[i], other.words_[i]);
    return other;
  }

  FourWords words_;
};

// Four sums of products, of 64 bits each.
class WideLanes {
 public:
  // Adds each signed number times its gain times `factor`. A gain times the factor must be below 2^32.
  void add_products(Lanes numbers, Lanes gains, std::uint32_t factor) {
    for (std::size_t i = 0; i < 4; ++i) {
      const std::int64_t number = static_cast<std::int32_t>(numbers.words()[i]);
      sums_[i] += static_cast<std::uint64_t>(number) * gains.words()[i] * factor;
    }
  }
  // Returns 32 bits of each sum, from bit `first` on, which must be at most 32.
  Lanes bits_from(int first) const {
    FourWords words{};
    for (std::size_t i = 0; i < 4; ++i) words[i] = static_cast<std::uint32_t>(sums_[i] >> first);
    return Lanes(words);
  }

 private:
  std::array<std::uint64_t, 4> sums_{};
};

}  // namespace portable

#ifdef REPLICATE_SSE2
// NOLINTBEGIN(portability-simd-intrinsics)
class Lanes {
 public:
  explicit Lanes(const FourWords& words) : words_(load<__m128i>(words.data())) {}
  FourWords words() const { return load<FourWords>(&words_); }

  Lanes operator+(Lanes other) const { return Lanes(_mm_add_epi32(words_, other.words_)); }
  Lanes operator-(Lanes other) const { return Lanes(_mm_sub_epi32(words_, other.words_)); }
  Lanes operator&(Lanes other) const { return Lanes(_mm_and_si128(words_, other.words_)); }

  // The width is read from the exponent of the magnitude as a float. Clearing the bit that lies 8 below its highest
  // keeps the conversion from rounding up to the next power of two.
  FourBytes widths(FourBytes skipped) const {
    const __m128i signs = _mm_srai_epi32(words_, 31);
    const __m128i magnitudes = _mm_sub_epi32(_mm_xor_si128(words_, signs), signs);
    const __m128i floats =
        _mm_castps_si128(_mm_cvtepi32_ps(_mm_andnot_si128(_mm_srli_epi32(magnitudes, 8), magnitudes)));
    const __m128i exponents = _mm_srli_epi32(_mm_slli_epi32(floats, 1), 24);
    const __m128i halves = _mm_packs_epi32(exponents, exponents);
    const __m128i bias = _mm_cvtsi32_si128(static_cast<int>(std::bit_cast<std::uint32_t>(skipped) + 0x7e7e7e7eU));
    return std::bit_cast<FourBytes>(_mm_cvtsi128_si32(_mm_subs_epu8(_mm_packus_epi16(halves, halves), bias)));
  }

 private:
  friend class WideLanes;
  explicit Lanes(__m128i words) : words_(words) {}

  __m128i words_;
};

class WideLanes {
 public:
  // SSE2 multiplies only unsigned numbers, and only those of the even lanes. So each number is raised by 2^31 first.
  void add_products(Lanes numbers, Lanes gains, std::uint32_t factor) {
    const __m128i raised = _mm_xor_si128(numbers.words_, _mm_set1_epi32(INT32_MIN));
    const __m128i factors = _mm_set1_epi32(static_cast<int>(factor));
    const auto add = [&](__m128i& sums, __m128i of_numbers, __m128i of_gains) {
      const __m128i scales = _mm_mul_epu32(of_gains, factors);
      sums = _mm_add_epi64(sums, _mm_sub_epi64(_mm_mul_epu32(of_numbers, scales), _mm_slli_epi64(scales, 31)));
    };
    add(even_, raised, gains.words_);
    add(odd_, _mm_srli_epi64(raised, 32), _mm_srli_epi64(gains.words_, 32));
  }
  Lanes bits_from(int first) const {
    const __m128 mixed = _mm_shuffle_ps(_mm_castsi128_ps(_mm_srli_epi64(even_, first)),
                                        _mm_castsi128_ps(_mm_srli_epi64(odd_, first)), _MM_SHUFFLE(2, 0, 2, 0));
    return Lanes(_mm_shuffle_epi32(_mm_castps_si128(mixed), _MM_SHUFFLE(3, 1, 2, 0)));
  }

 private:
  __m128i even_ = _mm_setzero_si128();
  __m128i odd_ = _mm_setzero_si128();
};
// NOLINTEND(portability-simd-intrinsics)
#else
using portable::Lanes;
using portable::WideLanes;
#endif

}  // namespace replicate::impl
