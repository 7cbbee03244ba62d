#include "host/interest/kernels.h"

#include <bit>

// On Windows, GCC spills AVX registers with aligned moves to a stack that it has not aligned (its bug 54412).
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#include <immintrin.h>
#define REPLICATE_AVX2 __attribute__((target("avx2")))
#endif

namespace replicate::impl {
namespace {

namespace plain {

// Whether `inside` is within its limit and `outside` is beyond its own. It has no branches, because each comparison
// alone is unpredictable.
int straddles(float inside, float inside_limit, float outside, float outside_limit) {
  return static_cast<int>(inside <= inside_limit) & static_cast<int>(outside > outside_limit);
}

void find_crossing_objects(std::span<const ItemBlock> items, const ObserverMove& move, std::vector<Index>& objects) {
  for (const ItemBlock& block : items) {
    for (std::size_t lane = 0; lane < kBlock; ++lane) {
      const float was = distance_squared(block.at.get(lane), move.from) * block.scales[lane];
      const float is = distance_squared(block.at.get(lane), move.to) * block.scales[lane];
      if ((straddles(is, move.zones.near_squared, was, move.old_zones.near_squared) |
           straddles(was, move.old_zones.far_squared, is, move.zones.far_squared)) != 0) {
        objects.push_back(block.objects[lane]);
      }
    }
  }
}

void find_crossing_observers(std::span<const ObserverBlock> observers, const ObjectMove& move,
                             std::vector<std::uint32_t>& indices) {
  for (std::uint32_t index = 0; index < observers.size() * kBlock; ++index) {
    const ObserverBlock& block = observers[index / kBlock];
    const float was = distance_squared(block.at.get(index % kBlock), move.from);
    const float is = distance_squared(block.at.get(index % kBlock), move.to);
    const float near_limit = block.near_squared[index % kBlock];
    const float far_limit = block.far_squared[index % kBlock];
    if ((straddles(is * move.least_scale, near_limit, was * move.most_scale, near_limit) |
         straddles(was * move.least_scale, far_limit, is * move.most_scale, far_limit)) != 0) {
      indices.push_back(index);
    }
  }
}

void filter_by_priority(const float* weights, const Stamp* since, Stamp now, float least,
                        std::span<std::uint64_t> words) {
  for (std::size_t first = 0; first < 64 * words.size(); first += 64) {
    if (words[first / 64] == 0) continue;
    // The compiler vectorises a loop of this shape, with the instructions that every processor of the family has. The
    // multiplication then gathers the low bits of eight bytes into one byte.
    std::array<std::uint8_t, 64> passes{};
    for (std::size_t i = 0; i < 64; ++i)
      passes[i] = accumulated_priority(weights[first + i], since[first + i], now) >= least ? 1 : 0;
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < 64; i += 8) bits |= load<std::uint64_t>(&passes[i]) * 0x0102040810204080U >> 56U << i;
    words[first / 64] &= bits;
  }
}

}  // namespace plain

#ifdef REPLICATE_AVX2
// NOLINTBEGIN(portability-simd-intrinsics)
namespace avx2 {

REPLICATE_AVX2 inline __m256 distances_squared(const Points& points, const Offset& to) {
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

REPLICATE_AVX2 void find_crossing_objects(std::span<const ItemBlock> items, const ObserverMove& move,
                                          std::vector<Index>& objects) {
  for (const ItemBlock& block : items) {
    const __m256 scales = _mm256_loadu_ps(block.scales.data());
    const __m256 was = distances_squared(block.at, move.from) * scales;
    const __m256 is = distances_squared(block.at, move.to) * scales;
    unsigned lanes =
        straddles(is, _mm256_set1_ps(move.zones.near_squared), was, _mm256_set1_ps(move.old_zones.near_squared)) |
        straddles(was, _mm256_set1_ps(move.old_zones.far_squared), is, _mm256_set1_ps(move.zones.far_squared));
    for (; lanes != 0; lanes &= lanes - 1) objects.push_back(block.objects[std::countr_zero(lanes)]);
  }
}

REPLICATE_AVX2 void find_crossing_observers(std::span<const ObserverBlock> observers, const ObjectMove& move,
                                            std::vector<std::uint32_t>& indices) {
  const __m256 least = _mm256_set1_ps(move.least_scale);
  const __m256 most = _mm256_set1_ps(move.most_scale);
  std::uint32_t first = 0;
  for (const ObserverBlock& block : observers) {
    const __m256 was = distances_squared(block.at, move.from);
    const __m256 is = distances_squared(block.at, move.to);
    const __m256 near_limit = _mm256_loadu_ps(block.near_squared.data());
    const __m256 far_limit = _mm256_loadu_ps(block.far_squared.data());
    unsigned lanes = straddles(is * least, near_limit, was * most, near_limit) |
                     straddles(was * least, far_limit, is * most, far_limit);
    for (; lanes != 0; lanes &= lanes - 1) indices.push_back(first + std::countr_zero(lanes));
    first += kBlock;
  }
}

REPLICATE_AVX2 void filter_by_priority(const float* weights, const Stamp* since, Stamp now, float least,
                                       std::span<std::uint64_t> words) {
  for (std::size_t first = 0; first < 64 * words.size(); first += 64) {
    if (words[first / 64] == 0) continue;
    std::uint64_t bits = 0;
    for (unsigned i = 0; i < 64; i += 8) {
      const __m256i waited = _mm256_sub_epi32(_mm256_set1_epi32(static_cast<int>(now)),
                                              _mm256_loadu_si256(reinterpret_cast<const __m256i*>(since + first + i)));
      const __m256 priorities = _mm256_loadu_ps(weights + first + i) * _mm256_cvtepi32_ps(waited);
      const int lanes = _mm256_movemask_ps(_mm256_cmp_ps(priorities, _mm256_set1_ps(least), _CMP_GE_OQ));
      bits |= static_cast<std::uint64_t>(lanes) << i;
    }
    words[first / 64] &= bits;
  }
}

}  // namespace avx2
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

const Kernels& choose_kernels([[maybe_unused]] bool portable) {
#ifdef REPLICATE_AVX2
  static constexpr Kernels kAvx2{avx2::find_crossing_objects, avx2::find_crossing_observers, avx2::filter_by_priority};
  if (!portable && __builtin_cpu_supports("avx2")) return kAvx2;
#endif
  static constexpr Kernels kPlain{plain::find_crossing_objects, plain::find_crossing_observers,
                                  plain::filter_by_priority};
  return kPlain;
}

}  // namespace replicate::impl
