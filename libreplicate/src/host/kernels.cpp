#include "host/kernels.h"

#include <bit>

// On Windows, GCC spills AVX registers with aligned moves to a stack that it has not aligned (its bug 54412).
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#include <immintrin.h>
#define REPLICATE_AVX2 __attribute__((target("avx2")))
#endif

namespace replicate::impl {
namespace {

namespace plain {

// Without branches, since each comparison alone is unpredictable.
bool crosses(const Zones& old_zones, float was, const Zones& zones, float is) {
  const int came = static_cast<int>(is <= zones.near_squared) & static_cast<int>(was > old_zones.near_squared);
  const int went = static_cast<int>(is > zones.far_squared) & static_cast<int>(was <= old_zones.far_squared);
  return (came | went) != 0;
}

void cross_items(std::span<const ItemBlock> items, const Sweep& sweep, std::vector<Index>& objects) {
  for (const ItemBlock& block : items) {
    for (std::size_t lane = 0; lane < kBlock; ++lane) {
      const Position at = block.at.get(lane);
      if (crosses(sweep.old_zones, distance_squared(at, sweep.from), sweep.zones, distance_squared(at, sweep.to))) {
        objects.push_back(block.objects[lane]);
      }
    }
  }
}

void cross_lenses(std::span<const LensBlock> lenses, const Position& from, const Position& to,
                  std::vector<std::uint32_t>& places) {
  for (std::uint32_t place = 0; place < lenses.size() * kBlock; ++place) {
    const LensBlock& block = lenses[place / kBlock];
    const Position at = block.at.get(place % kBlock);
    const Zones zones{block.near_squared[place % kBlock], block.far_squared[place % kBlock]};
    if (crosses(zones, distance_squared(at, from), zones, distance_squared(at, to))) places.push_back(place);
  }
}

void mark_debts(const float* weights, const Stamp* since, Stamp now, float least, std::span<std::uint64_t> words) {
  for (std::uint64_t& word : words) {
    // In this shape the compiler uses whatever vector instructions every processor of the family has.
    std::array<std::uint8_t, 64> marks{};
    for (std::size_t i = 0; i < 64; ++i) marks[i] = debt_of(weights[i], since[i], now) >= least ? 1 : 0;
    word = 0;
    for (std::size_t i = 0; i < 64; i += 8) word |= load<std::uint64_t>(&marks[i]) * 0x0102040810204080U >> 56U << i;
    weights += 64;
    since += 64;
  }
}

}  // namespace plain

#ifdef REPLICATE_AVX2
// NOLINTBEGIN(portability-simd-intrinsics)
namespace avx2 {

REPLICATE_AVX2 inline __m256 distances_squared(const Points& points, const Position& to) {
  const __m256 x = _mm256_loadu_ps(points.axes[0].data()) - _mm256_set1_ps(to[0]);
  const __m256 y = _mm256_loadu_ps(points.axes[1].data()) - _mm256_set1_ps(to[1]);
  const __m256 z = _mm256_loadu_ps(points.axes[2].data()) - _mm256_set1_ps(to[2]);
  return x * x + y * y + z * z;
}

// A bit for each lane in which `inside` is within its limit and `outside` is beyond its own.
REPLICATE_AVX2 inline unsigned straddles(__m256 inside, __m256 inside_limit, __m256 outside, __m256 outside_limit) {
  return static_cast<unsigned>(_mm256_movemask_ps(_mm256_and_ps(_mm256_cmp_ps(inside, inside_limit, _CMP_LE_OQ),
                                                                _mm256_cmp_ps(outside, outside_limit, _CMP_GT_OQ))));
}

REPLICATE_AVX2 void cross_items(std::span<const ItemBlock> items, const Sweep& sweep, std::vector<Index>& objects) {
  for (const ItemBlock& block : items) {
    const __m256 was = distances_squared(block.at, sweep.from);
    const __m256 is = distances_squared(block.at, sweep.to);
    unsigned lanes =
        straddles(is, _mm256_set1_ps(sweep.zones.near_squared), was, _mm256_set1_ps(sweep.old_zones.near_squared)) |
        straddles(was, _mm256_set1_ps(sweep.old_zones.far_squared), is, _mm256_set1_ps(sweep.zones.far_squared));
    for (; lanes != 0; lanes &= lanes - 1) objects.push_back(block.objects[std::countr_zero(lanes)]);
  }
}

REPLICATE_AVX2 void cross_lenses(std::span<const LensBlock> lenses, const Position& from, const Position& to,
                                 std::vector<std::uint32_t>& places) {
  std::uint32_t first = 0;
  for (const LensBlock& block : lenses) {
    const __m256 was = distances_squared(block.at, from);
    const __m256 is = distances_squared(block.at, to);
    const __m256 near_limit = _mm256_loadu_ps(block.near_squared.data());
    const __m256 far_limit = _mm256_loadu_ps(block.far_squared.data());
    unsigned lanes = straddles(is, near_limit, was, near_limit) | straddles(was, far_limit, is, far_limit);
    for (; lanes != 0; lanes &= lanes - 1) places.push_back(first + std::countr_zero(lanes));
    first += kBlock;
  }
}

REPLICATE_AVX2 void mark_debts(const float* weights, const Stamp* since, Stamp now, float least,
                               std::span<std::uint64_t> words) {
  for (std::uint64_t& word : words) {
    std::uint64_t bits = 0;
    for (unsigned i = 0; i < 64; i += 8, weights += 8, since += 8) {
      const __m256i waited = _mm256_sub_epi32(_mm256_set1_epi32(static_cast<int>(now)),
                                              _mm256_loadu_si256(reinterpret_cast<const __m256i*>(since)));
      const __m256 debts = _mm256_loadu_ps(weights) * _mm256_cvtepi32_ps(waited);
      const int lanes = _mm256_movemask_ps(_mm256_cmp_ps(debts, _mm256_set1_ps(least), _CMP_GE_OQ));
      bits |= static_cast<std::uint64_t>(lanes) << i;
    }
    word = bits;
  }
}

}  // namespace avx2
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

const Kernels& choose_kernels([[maybe_unused]] bool portable) {
#ifdef REPLICATE_AVX2
  static constexpr Kernels kAvx2{avx2::cross_items, avx2::cross_lenses, avx2::mark_debts};
  if (!portable && __builtin_cpu_supports("avx2")) return kAvx2;
#endif
  static constexpr Kernels kPlain{plain::cross_items, plain::cross_lenses, plain::mark_debts};
  return kPlain;
}

}  // namespace replicate::impl
