#include "codec/predictive/predictor.h"

#include <cmath>

namespace replicate::impl {
namespace {

// A quaternion's members, scaled so that 2^23 is about 1 / sqrt(2), which is the most that the wire has to carry.
using Members = std::array<std::int64_t, 4>;
constexpr unsigned kSpareBits = 8;      // A component, at the top of its word, has this many more bits than a member.
constexpr std::int64_t kOne = 1 << 20;  // In the weights of the samples.

// The component of a member that is 0.
Word zero_of(const VariableBlock& block) { return (1U << 31U) - block.units[1]; }

Members unpack(const VariableBlock& block, const SampleBlock& sample) {
  const std::int64_t half = zero_of(block) >> kSpareBits;
  const std::size_t largest = sample[0] >> 30U;
  Members members{};
  std::int64_t rest = 2 * half * half;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::int64_t member = std::int64_t{sample[i + 1] >> kSpareBits} - half;
    members[i + (i >= largest ? 1 : 0)] = member;
    rest -= member * member;
  }
  // A double holds `rest` exactly, and its square root is then rounded alike on every processor.
  members[largest] = static_cast<std::int64_t>(std::sqrt(static_cast<double>(std::max<std::int64_t>(rest, 0))));
  return members;
}

// Returns sin(a t) / sin(t), from the first terms of its series in 1 - cos(t). `a` has 16 bits of fraction, `versine`
// 30, and the result 20.
std::int64_t sine_ratio(std::int64_t a, std::int64_t versine) {
  const std::int64_t square = a * a >> 16;
  std::int64_t sum = kOne;
  for (std::int64_t i = 4; i >= 1; --i)
    sum = kOne + ((((i * i << 16) - square) * versine >> 26) * sum >> 20) / (i * (2 * i + 1));
  return a * sum >> 16;
}

}  // namespace

// This is spherical extrapolation. With r the ratio of the ticks ahead to the span, and t the angle between the two
// samples, the prediction is (sin((1 + r) t) newest - sin(r t) older) / sin(t). A rotation that would have to be
// carried on by about half a turn or more stays where it is.
PredictedRotation::PredictedRotation(const VariableBlock& block, const SamplePredictor& predictor,
                                     const Baselines& from)
    : block_(&block), members_(unpack(block, *from.newest)) {
  Members older = unpack(block, *from.older);
  std::int64_t dot = 0;
  for (std::size_t i = 0; i < 4; ++i) dot += members_[i] * older[i];
  std::int64_t distance = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    if (dot < 0) older[i] = -older[i];
    distance += (members_[i] - older[i]) * (members_[i] - older[i]);
  }
  const std::int64_t versine = distance >> 18;
  const std::int64_t ratio = from.ratio() * predictor.velocity[0] >> 2;
  const std::int64_t reach = ratio + 65536;
  if ((reach * reach >> 16) * versine >> 46 >= 2) return;
  const std::int64_t of_newest = sine_ratio(reach, versine);
  const std::int64_t of_older = sine_ratio(ratio, versine);
  for (std::size_t i = 0; i < 4; ++i) members_[i] = (of_newest * members_[i] - of_older * older[i]) >> 20;
}

Word PredictedRotation::index() const {
  const auto* largest = std::ranges::max_element(members_.data(), members_.data() + 4, {},
                                                 [](std::int64_t member) { return std::abs(member); });
  return static_cast<Word>(largest - members_.data()) << 30U;
}

SampleBlock PredictedRotation::components(Word real_index) const {
  const std::size_t largest = real_index >> 30U;
  const Word unit = block_->units[1];
  SampleBlock guess{index()};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::int64_t member = members_[i + (i >= largest ? 1 : 0)];
    const Word shifted = static_cast<Word>(members_[largest] < 0 ? -member : member) << kSpareBits;
    guess[i + 1] = (zero_of(*block_) + shifted + unit / 2) & (0 - unit);
  }
  return guess;
}

}  // namespace replicate::impl
