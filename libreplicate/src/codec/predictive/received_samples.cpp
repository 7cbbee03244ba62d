#include "codec/predictive/received_samples.h"

#include "codec/state/sample_track.h"

namespace replicate::impl {

// If the host's basis stands still, as when the client's replies are being lost, the samples would pile up. So only one
// is kept from before the reach of the host's rings. DeltaPlan says why that is enough.
//
// An inner packet has no sequence. The host sends nothing more of its objects until it knows that it has arrived, so
// its samples count as acknowledged along with those before them.
void ReceivedSamples::add(const TypeCodec& type_codec, const Word* wire, PacketPlace place, bool full) {
  // Only a faulty host changes a slot's type, or sends it twice in a tick.
  if (type_codec_ != &type_codec || newest_tick() >= place.tick) {
    type_codec_ = &type_codec;
    blocks_.clear();
    stride_ = type_codec.samples.size() + 1;
    acknowledged_at_ = 0;
    ticks_ = 1;
  }
  while (has_unacknowledged() && label(acknowledged_at_ + stride_).tick + kMostSampleTicks + kMostSpan < place.tick) {
    acknowledge_next();
  }
  if (blocks_.size() + stride_ > blocks_.capacity()) {
    const std::uint32_t too_old = acknowledged_at_ - stride_ * (std::popcount(ticks_) - 1);
    blocks_.erase(blocks_.begin(), blocks_.begin() + too_old);
    acknowledged_at_ -= too_old;
    if (4 * too_old < blocks_.size()) blocks_.reserve(2 * blocks_.size());
  }
  const std::size_t at = blocks_.size();
  if (place.sequence == 0 && at != 0) place.sequence = label(at - stride_).sequence_and_full / 2;
  blocks_.resize(at + stride_);
  store(&blocks_[at], Label{place.tick, 2 * place.sequence + (full ? 1 : 0)});
  type_codec.samples.gather(wire, &blocks_[at + 1]);
}

void ReceivedSamples::acknowledge_next() {
  const rep_tick before = label(acknowledged_at_).tick;
  const Label next = label(acknowledged_at_ += stride_);
  const bool afresh = next.sequence_and_full % 2 != 0 || next.tick - before > kMostSpan;
  ticks_ = afresh ? 1 : static_cast<std::uint16_t>(ticks_ << (next.tick - before) | 1U);
}

ReceivedSamples::Acknowledged ReceivedSamples::acknowledged(std::uint64_t basis) {
  while (has_unacknowledged() && label(acknowledged_at_ + stride_).sequence_and_full / 2 <= basis) acknowledge_next();
  return {label(acknowledged_at_).tick, ticks_, &blocks_[acknowledged_at_ + 1], stride_};
}

void ReceivedSamples::prefetch(std::size_t span) const {
  if (blocks_.empty()) return;
  prefetch_memory(&blocks_[acknowledged_at_], 2 * kCacheLine);
  prefetch_memory(&blocks_.back(), 2 * kCacheLine);
  if (span * stride_ <= acknowledged_at_) prefetch_memory(&blocks_[acknowledged_at_ + 1 - (span - 1) * stride_]);
}

}  // namespace replicate::impl
