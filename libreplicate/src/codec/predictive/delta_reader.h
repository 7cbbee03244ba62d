// Turns the updates of the predictive encoding into new states of their objects, and keeps each replica's samples. At
// the start of a client's frame, the packet reader calls it for each update that has arrived.
#pragma once

#include "codec/packed/update_reader.h"
#include "codec/predictive/codebook.h"
#include "codec/predictive/received_samples.h"

namespace replicate::impl {

class DeltaReader {
 public:
  // What a packet's predicted deltas are read with.
  struct Context {
    PacketPlace place;
    std::uint64_t basis = 0;
    const Codebook* codebook = nullptr;  // Null if the packet may hold no predicted delta.
  };

  DeltaReader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool)
      : absolute_(type_codecs, &pool, true), pool_(&pool) {}

  // A hint that this slot's predicted delta will soon be read.
  void prefetch(const Context& context, std::uint32_t slot, const SlotState& held) const;
  // Each of these fails `in` if the update is malformed, or makes no sense for what the slot holds.
  void read_predicted(BitReader& in, const Context& context, const SlotState& held, Update& update);
  // Reads an update that begins with a tag. The tag 0 means that a predicted delta follows.
  void read_tagged(BitReader& in, const Context& context, const SlotState& held, Update& update);

 private:
  class Visitor;

  ReceivedSamples* samples_of(std::uint32_t slot);
  rep_tick newest_tick(std::uint32_t slot);
  void keep_sample(const Update& update, PacketPlace place);

  UpdateReader absolute_;
  ObjectStatePool* pool_;
  PagedArray<ReceivedSamples, kSlotsInPage> samples_;  // A slot is in use here while it has samples.
  PagedArray<rep_tick, kSlotsInPage> unsampled_;       // The tick of the last update, for a type that has no samples.
  // Scratch.
  std::vector<SampleBlock> sample_;
  std::vector<const VariableBlock*> changed_;
};

}  // namespace replicate::impl
