// Collects what one block's deltas have looked like lately, and finds the predictors and prefix codes that would have
// sent them in the fewest bits. CodebookLearner has one for each block that it has seen change.
#pragma once

#include <optional>
#include <vector>

#include "codec/predictive/codebook.h"
#include "codec/predictive/delta_plan.h"

namespace replicate::impl {

class BlockTrainer {
 public:
  explicit BlockTrainer(const VariableBlock& block) : block_(&block) {}

  // Notes the block's part of a delta. `index` is the block's own, within its type.
  void observe(const DeltaPlan& plan, std::uint32_t index, Next next);
  void observe(const InterpolationHints& hints);

  // How many deltas it has noted.
  std::size_t size() const { return trials_.size() + unpredicted_.size(); }
  // Returns a better code than `current` for those deltas, if there is one that is worth its delivery.
  std::optional<BlockCode> train(const BlockCode& current) const;
  // Makes room for so many deltas in all, so that noting them does not allocate.
  void reserve(std::size_t count);
  // Forgets the deltas, and frees their memory.
  void clear() { *this = BlockTrainer(*block_); }

 private:
  // The spans that a learnt predictor may have. Those that hosts often send at, or divide by, are among them.
  static constexpr std::array<std::uint8_t, 8> kSpans{1, 2, 3, 4, 6, 8, 12, 15};

  // A block that a predictor applied to, with the widths that its residuals would have had for each span and rule.
  struct Trial {
    Widths widths(const SamplePredictor& predictor) const;

    std::array<std::array<Widths, kRules>, kSpans.size()> by_span;
    Next next;
  };

  // A block that had only one way to be sent.
  struct Unpredicted {
    BlockHead head;
    Widths widths;
  };

  // A head and the widths that go with it.
  using Choice = Unpredicted;

  class PredictorSearch;

  Choice choose(const Trial& trial, const BlockCode& code) const;
  template <class Choose>
  void fit_codes(BlockCode& code, Choose choose) const;
  void shorten_search(BlockCode& code) const;
  std::size_t bits_with(const BlockCode& code) const;
  double judge(const BlockCode& code) const;

  const VariableBlock* block_;
  std::vector<Trial> trials_;
  std::vector<Unpredicted> unpredicted_;
  std::vector<std::uint32_t> hints_;  // The symbols.
};

}  // namespace replicate::impl
