// Encodes one object's update in the predictive encoding, when the host flushes a tick. It writes a predicted delta, in
// the grammar of delta.h, wherever it can. Anything else is an *absolute* update, which is written as at wire level 1
// with every smooth number whole: a full update, a removal, a delta for a client that holds no sample to predict from.
//
// No loss may leave a client with the fields of two different ticks. So a delta is nearly always *complete*: it holds
// all that has changed since the confirmed tick. An object at rest may instead get a *partial* delta, which holds only
// what is new. That names the update on which it builds, and a client that lacks that update ignores it.
#pragma once

#include "codec/predictive/codebook.h"
#include "codec/predictive/delta_plan.h"

namespace replicate::impl {

// The values of EncodedUpdate::form.
enum UpdateForm : std::uint8_t {
  kAbsoluteUpdate,
  kRecurringDelta,   // A predicted delta of an object that is likely to be in the next packet too.
  kOneOffDelta,      // Any other predicted delta.
  kAnnotatedUpdate,  // Any of those with notes. Only the packet's writer makes and reads these.
};

static_assert(kAbsoluteUpdate == EncodedUpdate().form && kRecurringDelta == SteadyDelta::kForm);

class DeltaWriter {
 public:
  explicit DeltaWriter(const std::vector<TypeCodec>& type_codecs)
      : absolute_(type_codecs.size(), UpdateWriter::Values::LowBitsUnlessSmooth) {}

  EncodedUpdate encode(const Codebook& codebook, const ChangeRecord& record, rep_id id, const DeltaSpec& spec,
                       Stamp now);

  // This holds every update that is too long for its EncodedUpdate, predicted or not, and copies any into a packet.
  UpdateWriter& updates() { return absolute_; }
  const UpdateWriter& updates() const { return absolute_; }

 private:
  EncodedUpdate encode_complete(const Codebook& codebook, const ChangeRecord& record, rep_id id, DeltaSpec spec,
                                Stamp now);

  UpdateWriter absolute_;
  std::vector<std::uint8_t> discrete_;  // Scratch.
};

}  // namespace replicate::impl
