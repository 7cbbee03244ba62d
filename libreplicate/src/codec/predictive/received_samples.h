// The samples that a client holds of one replica, from which the host's deltas are predicted. Every update that the
// client applies adds one, at the start of a frame. The oldest go as the packets show that the host has moved on.
#pragma once

#include <array>
#include <vector>

#include "codec/predictive/predictor.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

class ReceivedSamples {
 public:
  // The samples that the host knew of when it made some packet. They last until the next `add`.
  struct Acknowledged {
    rep_tick newest = 0;
    unsigned ticks = 0;                                    // As in HeldSamples.
    std::array<const SampleBlock*, kMostSpan + 1> by_age;  // Only those with a bit in `ticks` are set.
  };

  // Null while there are no samples.
  const TypeCodec* type_codec() const { return type_codec_; }

  // `wire` is the wire value that the update has left. A prediction never looks back beyond a `full` update, because
  // the host does not keep track of what came before one.
  void add(const TypeCodec& type_codec, const Word* wire, PacketPlace place, bool full);
  // `basis` is the newest packet whose fate the host knew. Drops the samples that are too old for any later packet.
  Acknowledged acknowledged(std::uint64_t basis);

 private:
  // It stands before each sample, in the same array.
  struct Label {
    rep_tick tick;
    std::uint64_t sequence_and_full;  // Twice the sequence, and 1 more for a full update.
  };
  static_assert(sizeof(Label) == sizeof(SampleBlock));

  std::size_t stride() const { return type_codec_->samples.size() + 1; }
  Label label(std::size_t at) const { return load<Label>(&blocks_[at]); }

  const TypeCodec* type_codec_ = nullptr;
  std::vector<SampleBlock> blocks_;  // Oldest first.
  std::size_t first_ = 0;            // The blocks before this one have been dropped, and are erased in batches.
};

}  // namespace replicate::impl
