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
  if (type_codec_ != &type_codec || label(blocks_.size() - stride()).tick >= place.tick) {
    blocks_.clear();
    first_ = 0;
  }
  type_codec_ = &type_codec;
  const std::size_t size = stride();
  while (first_ + size < blocks_.size() && label(first_ + size).tick + kMostSampleTicks + kMostSpan < place.tick)
    first_ += size;
  if (2 * first_ > blocks_.size()) {
    blocks_.erase(blocks_.begin(), blocks_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)));
  }
  const std::size_t at = blocks_.size();
  if (place.sequence == 0 && at != 0) place.sequence = label(at - size).sequence_and_full / 2;
  blocks_.resize(at + size);
  store(&blocks_[at], Label{place.tick, 2 * place.sequence + (full ? 1 : 0)});
  type_codec.samples.gather(wire, &blocks_[at + 1]);
}

ReceivedSamples::Acknowledged ReceivedSamples::acknowledged(std::uint64_t basis) {
  const std::size_t size = stride();
  std::size_t at = blocks_.size() - size;
  while (at != first_ && label(at).sequence_and_full / 2 > basis) at -= size;
  Acknowledged result;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  result.newest = label(at).tick;
  for (;; at -= size) {
    const Label each = label(at);
    const rep_tick age = result.newest - each.tick;
    if (age > kMostSpan) break;
    result.ticks |= 1U << age;
    result.by_age[age] = &blocks_[at + 1];
    if (at == first_ || each.sequence_and_full % 2 != 0) break;
  }
  first_ = at;
  return result;
}

}  // namespace replicate::impl
