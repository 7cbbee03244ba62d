// Encodes one object's update in the grammar of update.h. When the host flushes a tick, the packet writer in
// state_packet.cpp has it encode each update that is due, and later has it copy the chosen ones into packets.
#pragma once

#include "codec/bits.h"
#include "codec/packed/update.h"
#include "codec/packed/update_builder.h"

namespace replicate::impl {

// An update of up to kMaxBits lies in its EncodedUpdate::bits. A longer one lies in this writer, and then `bits` is its
// offset there, in bytes.
class UpdateWriter {
 public:
  enum class Values : std::uint8_t {
    None,     // For a client that reads in place.
    LowBits,  // A number that has moved only a little is sent as its low bits.
    // For the predictive encoding. It nearly always predicts smooth numbers, so the host does not bound their travel.
    LowBitsUnlessSmooth,
  };

  UpdateWriter(std::size_t types, Values values);

  // Ends the life of every update that has been encoded.
  void clear() { long_updates_.rewind(); }
  // Does the same, and gives back the memory that long updates took.
  void release();
  // A delta that relies on `common_mask` has its type's index as its preamble.
  EncodedUpdate encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec, Stamp now,
                       std::uint64_t common_mask);
  // A standalone delta with the last values of a destroyed object.
  EncodedUpdate encode_last(const ChangeRecord& record, const DeltaSpec& spec, Stamp destroyed);
  static EncodedUpdate encode_removal(bool destroyed);
  void write(BitWriter& out, const EncodedUpdate& encoded) const;
  // The bytes may lie in `encoded` itself, and may go on beyond the update's end.
  Bytes bytes_of(const EncodedUpdate& encoded) const;

  // The predictive encoding builds its own deltas with these three, and `write` then takes those too.
  BitWriter& long_updates() { return long_updates_; }
  std::span<const std::uint64_t> find_changes(const ChangeRecord& record, const DeltaSpec& spec);
  static void write_variable(BitWriter& out, const ChangeRecord& record, std::uint32_t index, Stamp confirmed,
                             FieldAccess access);

  static void write_common_mask(BitWriter& out, const TypeCodec& type_codec, std::uint64_t common_mask);
  static std::size_t common_mask_size(const TypeCodec& type_codec);

 private:
  EncodedUpdate encode_fast(const ChangeRecord& record, const DeltaSpec& spec, Stamp now,
                            std::uint64_t common_mask) const;
  EncodedUpdate encode_general(const ChangeRecord& record, rep_id id, const DeltaSpec& spec, Stamp now,
                               std::uint64_t common_mask, bool last);
  void write_full(UpdateBuilder& out, const ChangeRecord& record, rep_id id, FieldAccess access);

  template <class Out>
  bool write_delta_head(Out& out, UpdateTag tag, const TypeCodec& type_codec, std::uint64_t mask) const;
  void write_large_mask(BitWriter& out, std::span<const std::uint64_t> changed, std::size_t variables);
  void write_values(UpdateBuilder& out, const ChangeRecord& record, std::span<const std::uint64_t> changed,
                    const DeltaSpec& spec, bool standalone) const;

  unsigned type_bits_;
  Values values_;
  BitWriter long_updates_;
  // Scratch.
  std::vector<std::uint64_t> changed_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace replicate::impl
