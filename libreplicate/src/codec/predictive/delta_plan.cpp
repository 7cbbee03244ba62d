#include "codec/predictive/delta_plan.h"

namespace replicate::impl {

// A client keeps only one of the samples that are older than any ring. That is enough, because the host predicts from
// such a sample only if the object did not change between then and the start of its ring. For the same reason, such a
// sample gives no velocity.
DeltaPlan::DeltaPlan(const ChangeRecord& record, const DeltaSpec& spec, Stamp now, UpdateWriter& changes,
                     std::vector<std::uint8_t>& discrete)
    : layout_(&record.type_codec().samples),
      track_(spec.track),
      stride_(ring_stride(layout_->size())),
      now_(now),
      held_(spec.held),
      visible_(layout_->visible[static_cast<std::size_t>(spec.access)]) {
  if (held_.ticks == 0) return;
  sample_ = track_->ring != nullptr ? track_->in_ring(track_->moved, stride_) : record.resting_sample();
  if (track_->ring != nullptr && now - track_->ring_since <= track_->ring_mask) {
    resting_ = record.resting_sample();
    resting_since_ = record.resting_since();
  }
  baseline_ = sample_at(held_.newest);
  if (baseline_ == nullptr) return;
  if (now - held_.newest > track_->ring_mask) held_.ticks = 1;

  discrete.assign(visible_, 0);
  discrete_ = discrete.data();
  const std::span<const std::uint64_t> changed = changes.find_changes(record, spec);
  for (std::size_t word = 0; word < changed.size(); ++word) {
    for (std::uint64_t mask = changed[word]; mask != 0; mask &= mask - 1) {
      const std::uint32_t at = layout_->discrete_at[64 * word + static_cast<std::size_t>(std::countr_zero(mask))];
      if (at != SampleLayout::kSampled)
        discrete[at / kBlockVariables] |= static_cast<std::uint8_t>(1U << at % kBlockVariables);
    }
  }
}

}  // namespace replicate::impl
