// Works out what a predicted delta must hold, and finds the samples that it is measured from. When the host flushes a
// tick, DeltaWriter does this for each delta that it encodes, and CodebookLearner for each that it studies.
#pragma once

#include <vector>

#include "codec/packed/update_writer.h"
#include "codec/predictive/delta.h"

namespace replicate::impl {

class DeltaPlan {
 public:
  // `discrete` is scratch memory, which must outlive the plan.
  DeltaPlan(const ChangeRecord& record, const DeltaSpec& spec, Stamp now, UpdateWriter& changes,
            std::vector<std::uint8_t>& discrete);

  // Whether the client holds a sample that the host still knows. If not, nothing else may be called.
  bool possible() const { return discrete_ != nullptr; }
  const SampleLayout& layout() const { return *layout_; }
  // The object's present sample, and the client's newest acknowledged one.
  const SampleBlock& value(const VariableBlock& block) const { return sample_[block.place]; }
  const SampleBlock& baseline(const VariableBlock& block) const { return baseline_[block.place]; }
  bool differs(const VariableBlock& block) const { return impl::differs(value(block), baseline(block)); }
  // A bit for each of a discrete block's variables that must be sent.
  std::uint32_t discrete_changes(std::uint32_t index) const { return discrete_[index]; }

  // Finds the samples that the client would use for this predictor. Returns false if it has too few, or if the host no
  // longer knows one of them.
  bool find_baselines(const VariableBlock& block, const SamplePredictor& predictor, Baselines& from) const {
    const BaselineAges ages(predictor, held_.ticks);
    const SampleBlock* older = ages.older != 0 ? sample_at(held_.newest - ages.older) : nullptr;
    const SampleBlock* oldest = ages.oldest != 0 ? sample_at(held_.newest - ages.oldest) : nullptr;
    if (older == nullptr || (ages.oldest != 0 && oldest == nullptr)) return false;
    from = {&baseline(block), older + block.place, oldest != nullptr ? oldest + block.place : nullptr,
            now_ - held_.newest, ages.older};
    return true;
  }

  // Calls visit(index, next, skipped) for each block that the delta holds, in order.
  template <class Visit>
  void for_each_block(Visit visit) const {
    for (std::uint32_t index = 0; index != visible_;) {
      std::uint32_t later = index + 1;
      while (later != visible_ && !has_changed(later)) ++later;
      visit(index, next_of(index, later, visible_), later - index - 1);
      index = later;
    }
  }

 private:
  bool has_changed(std::uint32_t index) const {
    const VariableBlock& block = layout_->blocks[index];
    return block.kind == VariableBlock::Kind::Discrete ? discrete_changes(index) != 0 : differs(block);
  }
  // Returns null if the host no longer knows the sample of this tick.
  const SampleBlock* sample_at(Stamp tick) const {
    if (tick >= track_->moved) return sample_;
    if (tick < track_->ring_since) return tick >= resting_since_ ? resting_ : nullptr;
    return now_ - tick <= track_->ring_mask && track_->ring != nullptr ? track_->in_ring(tick, stride_) : nullptr;
  }

  const SampleLayout* layout_;
  const SampleTrack* track_;
  std::uint32_t stride_;
  Stamp now_;
  HeldSamples held_;
  std::uint32_t visible_;  // How many of the layout's blocks the delta could hold.
  const SampleBlock* sample_ = nullptr;
  const SampleBlock* baseline_ = nullptr;
  const SampleBlock* resting_ = nullptr;  // The sample from before the ring began, while that is recent.
  Stamp resting_since_ = 0;
  const std::uint8_t* discrete_ = nullptr;  // By block.
};

}  // namespace replicate::impl
