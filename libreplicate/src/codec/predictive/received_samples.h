// The samples that a client holds of one replica, from which the host's deltas are predicted. Every update that the
// client applies adds one, at the start of a frame. The oldest go as the packets show that the host has moved on.
#pragma once

#include <bit>
#include <vector>

#include "codec/predictive/predictor.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

class ReceivedSamples {
 public:
  // The samples that the host knew of when it made some packet. They last until the next `add`.
  struct Acknowledged {
    // `age` must have its bit in `ticks`.
    const SampleBlock* at(unsigned age) const { return sample - stride * std::popcount(ticks & ((1U << age) - 1)); }

    rep_tick newest = 0;
    unsigned ticks = 0;                   // As in HeldSamples.
    const SampleBlock* sample = nullptr;  // The newest.
    std::size_t stride = 0;
  };

  // Null while there are no samples.
  const TypeCodec* type_codec() const { return type_codec_; }
  rep_tick newest_tick() const { return label(blocks_.size() - stride_).tick; }

  // `wire` is the wire value that the update has left. A prediction never looks back beyond a `full` update, because
  // the host does not keep track of what came before one.
  void add(const TypeCodec& type_codec, const Word* wire, PacketPlace place, bool full);
  // `basis` is the newest packet whose fate the host knew. A host never goes back to an earlier one.
  Acknowledged acknowledged(std::uint64_t basis);
  // A hint that a delta is about to be read, with a predictor of this span.
  void prefetch(std::size_t span) const;

 private:
  // It stands before each sample, in the same array.
  struct Label {
    rep_tick tick;
    std::uint64_t sequence_and_full;  // Twice the sequence, and 1 more for a full update.
  };
  static_assert(sizeof(Label) == sizeof(SampleBlock));

  Label label(std::size_t at) const { return load<Label>(&blocks_[at]); }
  bool has_unacknowledged() const { return acknowledged_at_ + stride_ < blocks_.size(); }
  void acknowledge_next();

  const TypeCodec* type_codec_ = nullptr;
  std::vector<SampleBlock> blocks_;    // Oldest first. Those that are too old are erased in batches.
  std::uint32_t stride_ = 0;           // The blocks of a sample and its label.
  std::uint32_t acknowledged_at_ = 0;  // The label of the newest sample that the host knows of.
  unsigned ticks_ = 0;                 // As in Acknowledged.
};

}  // namespace replicate::impl
