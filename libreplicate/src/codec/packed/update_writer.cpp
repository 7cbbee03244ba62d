#include "codec/packed/update_writer.h"

#include "base/machine.h"
#include "codec/packed/patches.h"
#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

// Writes the numbers of one delta, in the order of their variables, with a width before the first of each delta group.
//
// The client may hold any value that a variable has had since the confirmed tick. The group's TravelBound says how far
// from the present value that can be, and the width covers that distance in either direction. If it is too far, or is
// not known, the group is sent whole.
class NumberWriter {
 public:
  NumberWriter(const ChangeRecord& record, Stamp confirmed, bool smooth_whole = false)
      : record_(&record), confirmed_(confirmed), smooth_whole_(smooth_whole) {}

  // A standalone delta has no widths, and all its numbers are whole.
  template <class Out>
  void write(Out& out, const VariableCodec& variable_codec, bool standalone) {
    unsigned bits = variable_codec.bits;
    if (variable_codec.delta_group != kNoDeltaGroup && !standalone) {
      if (variable_codec.delta_group != delta_group_) start_group(out, variable_codec);
      bits = std::min(bits, width_);
    }
    out.put(record_->words()[variable_codec.word] & low_mask(bits), bits);
  }

 private:
  template <class Out>
  void start_group(Out& out, const VariableCodec& first) {
    delta_group_ = first.delta_group;
    width_ = bit_width(record_->travel_bound(delta_group_).travel(confirmed_) | 1U) + 1;
    const bool whole = (smooth_whole_ && first.in_smooth_group) || width_ > 1U << first.width_bits;
    out.put(whole ? 0 : width_ - 1, first.width_bits);
    if (whole) width_ = 32;
  }

  const ChangeRecord* record_;
  Stamp confirmed_;
  bool smooth_whole_;
  std::uint32_t delta_group_ = kNoDeltaGroup;
  unsigned width_ = 0;
};

// Returns a mask of the stamps that are later than `since`. `count` is from 1 to 64. The stamps are compared four at a
// time, so up to three more are read, which lie within the record.
std::uint64_t stamps_after(const Stamp* stamps, std::uint32_t count, Stamp since) {
  std::uint64_t bits = 0;
  for (std::uint32_t i = 0; i < count; i += 4) bits |= numbers_above(stamps + i, since) << i;
  return bits & UINT64_MAX >> (64 - count);
}

void write_hints(BitWriter& out, const InterpolationHints& hints) {
  out.put_unary(kHints);
  out.put_bit(hints.rests);
  for (const std::uint32_t number : {hints.woke, hints.teleported, hints.ticket}) out.put_number(number, 0);
}

void write_base(UpdateBuilder& out, Stamp age) {
  out.put(age == 1 ? 1 : 0, 1);
  if (age != 1) out.spill().put_number(age, 0);
}

}  // namespace

UpdateWriter::UpdateWriter(std::size_t types, Values values) : type_bits_(index_bits(types)), values_(values) {}

void UpdateWriter::release() { long_updates_.release(); }

EncodedUpdate UpdateWriter::encode_removal(bool destroyed) {
  return {(destroyed ? 0b11U : 0b01U) << kRemoval, kRemoval + 2};
}

void UpdateWriter::write(BitWriter& out, const EncodedUpdate& encoded) const {
  if (encoded.size <= kMaxBits) return out.put(encoded.bits, encoded.size);
  out.put_stream(long_updates_.data() + encoded.bits, encoded.size);
}

Bytes UpdateWriter::bytes_of(const EncodedUpdate& encoded) const {
  if (encoded.size <= kMaxBits) return {offset_by(&encoded.bits, 0), sizeof(encoded.bits)};
  return {long_updates_.data() + encoded.bits, (encoded.size + 7) / 8};
}

void UpdateWriter::write_common_mask(BitWriter& out, const TypeCodec& type_codec, std::uint64_t common_mask) {
  out.put_unary(kCommonMask);
  out.put_wide(common_mask, common_mask_bits(type_codec));
}

std::size_t UpdateWriter::common_mask_size(const TypeCodec& type_codec) {
  return kCommonMask + 1 + common_mask_bits(type_codec);
}

// Returns the mask of the variables that a delta must send, in words of 64: those that changed after `spec.base`.
//
// A struct needs more care. If one of its members is sent, so is every other member whose last change the client has
// not confirmed. Otherwise a lost packet could leave the client with a mix of members that the host never had.
std::span<const std::uint64_t> UpdateWriter::find_changes(const ChangeRecord& record, const DeltaSpec& spec) {
  const TypeCodec& type_codec = record.type_codec();
  const std::uint32_t visible = type_codec.visible_to(spec.access);
  if (changed_.size() <= visible / 64) changed_.resize(visible / 64 + 1);
  const Stamp* stamps = record.stamps();
  std::size_t words = 1;  // The result ends with its last word that is not 0.
  changed_[0] = 0;
  for (std::uint32_t first = 0; first < visible; first += 64) {
    const std::uint32_t count = std::min(visible - first, 64U);
    std::uint64_t mask = stamps_after(stamps + first, count, spec.base);
    std::uint64_t unconfirmed = type_codec.struct_members[first / 64] & ~mask;
    for (unconfirmed &= stamps_after(stamps + first, count, spec.confirmed); unconfirmed != 0;
         unconfirmed &= unconfirmed - 1) {
      const VariableCodec& variable_codec =
          type_codec.variables[first + static_cast<std::uint32_t>(std::countr_zero(unconfirmed))];
      if (*std::max_element(stamps + variable_codec.field_first, stamps + variable_codec.field_end) > spec.base) {
        mask |= unconfirmed & ~(unconfirmed - 1);
      }
    }
    for (const std::uint32_t index : type_codec.restricted) {
      if (index - first < count && !record.stamped().has_changed(index, spec.base, spec.access)) {
        mask &= ~(std::uint64_t{1} << (index - first));
      }
    }
    changed_[first / 64] = mask;
    if (mask != 0) words = first / 64 + 1;
  }
  return {changed_.data(), words};
}

// Writes all that comes before a delta's values. Returns false if it has left out the mask, because the type is one for
// `write_large_mask`.
template <class Out>
inline bool UpdateWriter::write_delta_head(Out& out, UpdateTag tag, const TypeCodec& type_codec,
                                           std::uint64_t mask) const {
  out.put(1U << tag, tag + 1U);
  if (tag == kCommonDelta) return true;
  if (tag == kStandaloneDelta) out.put(type_codec.type->index, type_bits_);
  if (type_codec.variables.size() > kPlainMaskBits) return false;
  out.put(mask, static_cast<unsigned>(type_codec.variables.size()));
  return true;
}

inline void UpdateWriter::write_values(UpdateBuilder& out, const ChangeRecord& record,
                                       std::span<const std::uint64_t> changed, const DeltaSpec& spec,
                                       bool standalone) const {
  const VariableCodec* variables = record.type_codec().variables.data();
  NumberWriter numbers(record, spec.confirmed, values_ == Values::LowBitsUnlessSmooth);
  for (std::uint32_t word = 0; word < changed.size(); ++word) {
    for (std::uint64_t mask = changed[word]; mask != 0; mask &= mask - 1) {
      const std::uint32_t index = 64 * word + static_cast<std::uint32_t>(std::countr_zero(mask));
      if (variables[index].is_number()) {
        numbers.write(out, variables[index], standalone);
      } else {
        write_variable(out.spill(), record, index, spec.confirmed, spec.access);
      }
    }
  }
}

// The fast path, for the commonest delta: a few numbers that need no hints and fit one word. It gives the same bits as
// the general path, but works in registers. It returns a size of 0 for any other update.
//
// It is kept because it is measurably faster: in the benchmark's `match` scene, encoding takes 80% more instructions
// without it.
inline EncodedUpdate UpdateWriter::encode_fast(const ChangeRecord& record, const DeltaSpec& spec, Stamp now,
                                               std::uint64_t common_mask) const {
  const TypeCodec& type_codec = record.type_codec();
  const std::uint32_t visible = type_codec.visible_to(spec.access);
  const Stamp confirmed = spec.confirmed;
  // A teleport or a start that the client has not confirmed may need a hint. This also turns away every full update and
  // standalone delta, since `woke` is never 0.
  if (visible - 1 >= 64 || std::max(record.head().teleported, record.head().woke) > confirmed) return {};
  const Stamp* stamps = record.stamps();
  std::uint64_t mask = 0;
  std::uint64_t unconfirmed = 0;
  for (std::uint32_t i = 0; i < visible; i += 4) {
    mask |= numbers_above(stamps + i, spec.base) << i;
    unconfirmed |= numbers_above(stamps + i, confirmed) << i;
  }
  const std::uint64_t seen = UINT64_MAX >> (64 - visible);
  mask &= seen;
  // The general path takes values that are not numbers, structs that may need more members, and objects that may have
  // stopped moving.
  const std::uint64_t smooth = mask & type_codec.smooth_mask;
  if (((mask & ~type_codec.number_mask) | (unconfirmed & seen & ~mask & type_codec.struct_members[0])) != 0 ||
      mask == 0 || (smooth != 0 && stamps[std::countr_zero(smooth)] != now)) {
    return {};
  }
  const bool is_common = mask == common_mask;
  WordBuilder out;
  if (!write_delta_head(out, is_common ? kCommonDelta : kDelta, type_codec, mask)) return {};
  NumberWriter numbers(record, confirmed);
  for (; mask != 0; mask &= mask - 1) {
    numbers.write(out, type_codec.variables[static_cast<std::size_t>(std::countr_zero(mask))], false);
  }
  if (out.size > kMaxBits) return {};
  return {out.bits, out.size, is_common ? type_codec.type->index : EncodedUpdate::kNoPreamble};
}

EncodedUpdate UpdateWriter::encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec, Stamp now,
                                   std::uint64_t common_mask) {
  const EncodedUpdate encoded =
      values_ == Values::LowBits ? encode_fast(record, spec, now, common_mask) : EncodedUpdate();
  return encoded.size != 0 ? encoded : encode_general(record, id, spec, now, common_mask, false);
}

EncodedUpdate UpdateWriter::encode_last(const ChangeRecord& record, const DeltaSpec& spec, Stamp destroyed) {
  return encode_general(record, 0, spec, destroyed, 0, true);
}

EncodedUpdate UpdateWriter::encode_general(const ChangeRecord& record, rep_id id, const DeltaSpec& spec, Stamp now,
                                           std::uint64_t common_mask, bool last) {
  UpdateBuilder out(long_updates_);
  InterpolationHints hints = hints_of(record, spec, now);
  hints.rests = hints.rests && !last;  // A destroyed object need not say that it has stopped.
  if (hints.any()) write_hints(long_updates_, hints);
  const bool standalone = last || spec.confirmed == 0;
  if (spec.base == 0) {
    write_full(out, record, id, spec.access);
    return out.finish();
  }
  const TypeCodec& type_codec = record.type_codec();
  const std::span<const std::uint64_t> changed = find_changes(record, spec);
  const bool is_common = !standalone && changed.size() == 1 && changed[0] == common_mask && common_mask != 0;
  const UpdateTag tag = is_common ? kCommonDelta : standalone ? kStandaloneDelta : kDelta;
  if (!write_delta_head(out, tag, type_codec, changed[0])) {
    write_large_mask(out.spill(), changed, type_codec.variables.size());
  }
  if (tag == kDelta && values_ == Values::LowBitsUnlessSmooth)
    write_base(out, spec.base > spec.confirmed ? now - spec.base : 0);
  if (values_ != Values::None) write_values(out, record, changed, spec, standalone);
  return out.finish(is_common ? type_codec.type->index : EncodedUpdate::kNoPreamble);
}

// Writes a list of the changed variables or a bit for every variable, whichever is shorter.
void UpdateWriter::write_large_mask(BitWriter& out, std::span<const std::uint64_t> changed, std::size_t variables) {
  indices_.clear();
  std::size_t list_size = 0;
  for (std::uint32_t word = 0; word < changed.size(); ++word) {
    for (std::uint64_t mask = changed[word]; mask != 0; mask &= mask - 1) {
      const std::uint32_t index = 64 * word + static_cast<std::uint32_t>(std::countr_zero(mask));
      list_size += number_bits(index - (indices_.empty() ? 0 : indices_.back() + 1), 2);
      indices_.push_back(index);
    }
  }
  const auto count = static_cast<std::uint32_t>(indices_.size());
  const bool list = number_bits(count, 1) + list_size < variables;
  out.put_bit(list);
  if (list) {
    out.put_number(count, 1);
    for (std::size_t i = 0; i < count; ++i) out.put_number(indices_[i] - (i != 0 ? indices_[i - 1] + 1 : 0), 2);
    return;
  }
  for (std::size_t first = 0; first < variables; first += 64) {
    out.put_wide(first / 64 < changed.size() ? changed[first / 64] : 0,
                 static_cast<unsigned>(std::min<std::size_t>(variables - first, 64)));
  }
}

// Writes a whole value, or for an indirect variable, the patch with what changed after `confirmed`.
void UpdateWriter::write_variable(BitWriter& out, const ChangeRecord& record, std::uint32_t index, Stamp confirmed,
                                  FieldAccess access) {
  const Variable& variable = *record.type_codec().variables[index].variable;
  if (variable.indirect()) return write_patch(out, record.stamped(), index, confirmed, access);
  write_whole(out, variable, record.words());
}

void UpdateWriter::write_full(UpdateBuilder& out, const ChangeRecord& record, rep_id id, FieldAccess access) {
  const TypeCodec& type_codec = record.type_codec();
  out.put(1U << kFull | std::uint64_t{type_codec.type->index} << (kFull + 1), kFull + 1 + type_bits_);
  write_id(out.spill(), id);
  out.put(1U << static_cast<unsigned>(access), static_cast<unsigned>(access) + 1);
  for (std::uint32_t i = 0; values_ != Values::None && i < type_codec.visible_to(access); ++i) {
    const VariableCodec& variable_codec = type_codec.variables[i];
    const Word* words = record.words() + variable_codec.word;
    if (variable_codec.fast_path != VariableCodec::FastPath::None) {
      const bool given = *words != type_codec.defaults[variable_codec.word];
      out.put(given ? std::uint64_t{*words} << 1U | 1U : 0, given ? variable_codec.bits + 1U : 1);
      continue;
    }
    const Variable& variable = *variable_codec.variable;
    const bool given = variable.indirect()
                           ? !record.stamped().record(i).has_default()
                           : !std::equal(words, words + variable.words, &type_codec.defaults[variable.word]);
    out.put(given ? 1 : 0, 1);
    if (given) write_variable(out.spill(), record, i, 0, access);
  }
}

}  // namespace replicate::impl
