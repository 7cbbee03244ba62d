// Predicts a block's components from up to three earlier samples. The host calls it for each delta that it encodes, and
// a client for each that it reads, and both must get the very same result. So it uses whole numbers only.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "base/lanes.h"
#include "codec/state/sample_track.h"

namespace replicate::impl {

// How far each component's value is from its prediction, in wire steps.
using Residuals = std::array<std::int32_t, kBlockComponents>;

// The number of significant bits in each residual's magnitude.
using Widths = std::array<std::uint8_t, kBlockComponents>;

// How one component is predicted. Up to kLinearRule, it carries on at that many quarters of its velocity. The two rules
// after that add half of its acceleration, or all of it.
using Rule = std::uint8_t;
constexpr Rule kLinearRule = 4;
constexpr Rule kRules = 7;

struct SamplePredictor {
  SamplePredictor() = default;
  constexpr SamplePredictor(unsigned ticks, const std::array<Rule, kBlockComponents>& by_component)
      : span(static_cast<std::uint8_t>(ticks)), rules(by_component) {
    for (std::size_t i = 0; i < rules.size(); ++i) {
      velocity[i] = std::min(rules[i], kLinearRule);
      acceleration[i] = 2 * (rules[i] - velocity[i]);
      accelerates = accelerates || acceleration[i] != 0;
    }
  }

  // A bit for each age that it looks for, as in HeldSamples::ticks.
  constexpr std::uint16_t ages() const {
    return static_cast<std::uint16_t>(1U << span | (accelerates ? 1U << 2 * span : 0));
  }

  std::uint8_t span = 0;                       // The ticks over which it measures the velocity.
  std::array<Rule, kBlockComponents> rules{};  // A quaternion follows the first.
  bool accelerates = false;
  // The rules again, as gains in quarters.
  FourWords velocity{};
  FourWords acceleration{};
};

// Which samples a predictor uses besides the newest, as ticks before that one. Each is 0 if there is none.
struct BaselineAges {
  // `held` is as in HeldSamples::ticks. The velocity is measured over the predictor's span if the client holds that
  // sample, or else over one tick less, or else from the last sample before the newest. The acceleration needs the
  // sample of the span itself, and a third from twice as far back.
  BaselineAges(const SamplePredictor& predictor, unsigned held) {
    if ((held >> predictor.span & 1U) == 0) [[unlikely]] {
      const unsigned earlier = held & ~1U;
      const unsigned last = earlier != 0 ? static_cast<unsigned>(std::countr_zero(earlier)) : 0;
      older = (2 * earlier >> predictor.span & 1U) != 0 ? predictor.span - 1U : last;
      return;
    }
    older = predictor.span;
    if (predictor.accelerates && (held >> 2 * older & 1U) != 0) oldest = 2 * older;
  }

  unsigned older = 0;
  unsigned oldest = 0;
};

// One block of each sample that a prediction starts from.
struct Baselines {
  const SampleBlock* newest = nullptr;
  const SampleBlock* older = nullptr;
  const SampleBlock* oldest = nullptr;  // Null unless there is an acceleration.
  unsigned ahead = 0;                   // Ticks from the newest to the predicted one, up to kMostSampleTicks.
  unsigned span = 0;                    // Ticks from the older to the newest.

  // `ahead` over `span`, with 16 bits of fraction.
  std::int64_t ratio() const {
    static constexpr auto kInverses = [] {
      std::array<std::int32_t, kMostSpan + 1> inverses{};
      for (std::int32_t i = 1; i < std::ssize(inverses); ++i) inverses[i] = 65536 / i;
      return inverses;
    }();
    return std::int64_t{ahead} * kInverses[span];
  }
};

// Returns how far each number of a block is predicted to have moved from the newest sample, along a line or a parabola.
// The result is not yet rounded to wire steps.
inline Lanes predict_moves(const SamplePredictor& predictor, const Baselines& from) {
  const std::int64_t ratio = from.ratio();
  const Lanes older(*from.older);
  const Lanes step = Lanes(*from.newest) - older;
  WideLanes sums;
  sums.add_products(step, Lanes(predictor.velocity), static_cast<std::uint32_t>(ratio));
  if (from.oldest != nullptr) {
    sums.add_products(step - older + Lanes(*from.oldest), Lanes(predictor.acceleration),
                      static_cast<std::uint32_t>(ratio * (ratio + 65536) >> 17));
  }
  return sums.bits_from(18);
}

// A predicted rotation, which carries on turning about the same axis as between its samples.
class PredictedRotation {
 public:
  PredictedRotation(const VariableBlock& block, const SamplePredictor& predictor, const Baselines& from);

  // The first component: which member is likely to be the largest.
  Word index() const;
  // All four components, given the first as it really is.
  SampleBlock components(Word real_index) const;

 private:
  const VariableBlock* block_;
  std::array<std::int64_t, 4> members_{};
};

// How far a block is from a guess, rounded down to wire steps. The host sizes up several guesses by their widths, and
// needs the residuals of only one.
struct Difference {
  Difference(const VariableBlock& block, const SampleBlock& value, Lanes guess)
      : shifted((Lanes(value) - guess) & (Lanes(FourWords{}) - Lanes(block.units))),
        widths(shifted.widths(block.shifts)) {}

  Lanes shifted;  // Each residual is at the top of its word, as a component is.
  Widths widths;
};

inline SampleBlock add_residuals(const VariableBlock& block, SampleBlock guess, const Residuals& residuals) {
  for (std::size_t i = 0; i < guess.size(); ++i) guess[i] += static_cast<Word>(residuals[i]) * block.units[i];
  return guess;
}

// A Difference rounds down, so a move is rounded to the nearest step by taking just under half a step from it first.
template <VariableBlock::Kind Kind>
inline Difference find_difference(const VariableBlock& block, const SamplePredictor& predictor, const Baselines& from,
                                  const SampleBlock& value) {
  if constexpr (Kind == VariableBlock::Kind::Quaternion) {
    return {block, value, Lanes(PredictedRotation(block, predictor, from).components(value[0]))};
  } else {
    return {block, value, predict_moves(predictor, from) + Lanes(*from.newest) - Lanes(block.under_halves)};
  }
}

inline Difference find_difference(const VariableBlock& block, const SamplePredictor& predictor, const Baselines& from,
                                  const SampleBlock& value) {
  using enum VariableBlock::Kind;
  return block.kind == Numbers ? find_difference<Numbers>(block, predictor, from, value)
                               : find_difference<Quaternion>(block, predictor, from, value);
}

// The reverse of `find_difference`.
inline SampleBlock restore(const VariableBlock& block, const SamplePredictor& predictor, const Baselines& from,
                           const Residuals& residuals) {
  if (block.kind == VariableBlock::Kind::Numbers) {
    SampleBlock guess = predict_moves(predictor, from).words();
    for (std::size_t i = 0; i < guess.size(); ++i)
      guess[i] = ((*from.newest)[i] + guess[i] + block.units[i] / 2) & (0 - block.units[i]);
    return add_residuals(block, guess, residuals);
  }
  const PredictedRotation rotation(block, predictor, from);
  return add_residuals(block, rotation.components(rotation.index() + static_cast<Word>(residuals[0]) * block.units[0]),
                       residuals);
}

}  // namespace replicate::impl
