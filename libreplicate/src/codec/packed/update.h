// One object's update in the packed encoding.
//
//   1                     delta of the type's usual variables
//   01     mask           delta
//   001    type mask      delta with whole values, which a client that lacks the object can skip
//   0001   type id sight  full update: for each visible variable 0 if it has its default, or 1 and its value
//   00001  destroyed:1    removal
//   000001 usual mask     sets the usual variables of the slot's type for this packet; another code follows
//   0000001 marks         rests:1, and woke, teleported and ticket as number(0) each; another code follows
//
// A delta's values follow in order. The first variable of each track is preceded by a width: 0 for whole values, else
// one less than the number of low bits that each of the track's variables sends.
#pragma once

#include "codec/bits.h"
#include "codec/state/state_reader.h"
#include "codec/state/state_writer.h"

namespace replicate::impl {

// Each is written as that many zeros and a one.
enum UpdateTag : std::uint8_t { kCommonDelta, kDelta, kStandaloneDelta, kFull, kRemoval, kCommonMask, kHints };

// With more variables than this, a list of the changed ones may be shorter than a bit for each.
constexpr std::size_t kPlainMaskBits = 8;

inline unsigned common_mask_bits(const TypeCodec& type_codec) {
  return std::min(64U, type_codec.type->visible_to(FieldAccess::Public));
}

// Calls visit(index) for each variable that a delta's mask names.
template <class Visit>
void read_mask(BitReader& in, std::size_t variables, Visit visit) {
  if (variables <= kPlainMaskBits || !in.get_bit()) {
    for (std::uint32_t i = 0; i < variables; ++i) {
      if (in.get_bit()) visit(i);
    }
    return;
  }
  std::uint64_t next = 0;
  for (std::uint32_t count = in.get_number(1); count > 0 && in.ok(); --count) {
    next += in.get_number(2);
    if (next >= variables) in.fail();
    visit(static_cast<std::uint32_t>(next++));
  }
}

inline InterpolationHints read_hints(BitReader& in) {
  return {in.get_bit(), in.get_number(0), in.get_number(0), in.get_number(0)};
}

class UpdateWriter {
 public:
  UpdateWriter(std::size_t types, bool with_values);

  // Forgets every code.
  void clear() { long_updates_.rewind(); }
  // The same, and gives back the memory that large codes took.
  void release();
  EncodedUpdate encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec, Stamp now,
                       std::uint64_t common_mask);
  static EncodedUpdate encode_removal(bool destroyed);
  void write(BitWriter& out, const EncodedUpdate& encoded) const;
  // Appends the size of each field in a full update or a delta.
  void measure(const EncodedUpdate& encoded, const TypeCodec& type_codec, std::uint64_t common_mask,
               std::vector<FieldSize>& fields) const;

  static void write_common_mask(BitWriter& out, const TypeCodec& type_codec, std::uint64_t common_mask);
  static std::size_t common_mask_size(const TypeCodec& type_codec);

 private:
  class Builder;

  static EncodedUpdate encode_fast(const ChangeRecord& record, const DeltaSpec& spec, Stamp now,
                                   std::uint64_t common_mask);
  EncodedUpdate encode_general(const ChangeRecord& record, rep_id id, const DeltaSpec& spec, Stamp now,
                               std::uint64_t common_mask);
  void write_full(Builder& out, const ChangeRecord& record, rep_id id, FieldAccess access);
  std::span<const std::uint64_t> find_changes(const ChangeRecord& record, const DeltaSpec& spec);
  void write_mask(BitWriter& out, std::span<const std::uint64_t> changed, std::size_t variables);
  void write_values(Builder& out, const ChangeRecord& record, std::span<const std::uint64_t> changed, Stamp confirmed);
  void write_variable(BitWriter& out, const ChangeRecord& record, std::uint32_t index, Stamp confirmed);

  unsigned type_bits_;
  bool with_values_;
  BitWriter long_updates_;  // Of the codes that are too long for a word.
  std::vector<std::uint64_t> changed_;
  std::vector<std::uint32_t> indices_;
  std::vector<Range> runs_;
};

class UpdateReader {
 public:
  // Without a pool, updates have no values.
  UpdateReader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool* pool);

  void start_packet();
  // Fails the reader if the update is malformed, or makes no sense for what is held.
  void read(BitReader& in, const SlotState& held, Update& update);

 private:
  const TypeCodec* read_type(BitReader& in);
  void read_full(BitReader& in, Update& update);
  void read_delta(BitReader& in, const SlotState& held, bool low_bits, Update& update);

  const std::vector<TypeCodec>* type_codecs_;
  ObjectStatePool* pool_;
  std::vector<std::uint64_t> common_masks_;  // By type; 0 if this packet has set none.
  std::vector<std::uint32_t> types_with_mask_;
  std::vector<std::uint32_t> changed_;
};

}  // namespace replicate::impl
