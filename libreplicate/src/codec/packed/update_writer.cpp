#include "base/machine.h"
#include "codec/packed/update.h"
#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

// Chooses how many low bits each track's variables send: enough to cover the distance travelled in either direction.
class DeltaWidths {
 public:
  DeltaWidths(const ChangeRecord& record, Stamp confirmed) : record_(&record), confirmed_(confirmed) {}

  // Puts the width first if the variable begins a track.
  template <class Put>
  unsigned bits_for(const VariableCodec& variable_codec, Put put) {
    if (variable_codec.delta_group != delta_group_) {
      delta_group_ = variable_codec.delta_group;
      width_ = bit_width(record_->travel_bound(delta_group_).travel(confirmed_) | 1U) + 1;
      const bool whole = width_ > 1U << variable_codec.width_bits;
      put(whole ? 0 : width_ - 1, variable_codec.width_bits);
      if (whole) width_ = 32;
    }
    return std::min<unsigned>(variable_codec.bits, width_);
  }

 private:
  const ChangeRecord* record_;
  Stamp confirmed_;
  std::uint32_t delta_group_ = kNoDeltaGroup;
  unsigned width_ = 0;
};

// A bit for each of 1 to 64 stamps. It reads up to three more, which lie within the record.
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

}  // namespace

// A code in the making. Most fit one word, and never touch the store.
class UpdateWriter::Builder {
 public:
  explicit Builder(BitWriter& long_updates) : long_updates_(&long_updates), start_(long_updates.size()) {}

  void put(std::uint64_t value, unsigned count) {
    if (used_ + count > kMaxBits) spill();
    word_ |= value << used_ % 64;
    used_ += count;
  }
  BitWriter& spill() {
    long_updates_->put(std::exchange(word_, 0), std::exchange(used_, 0));
    return *long_updates_;
  }
  EncodedUpdate finish(std::uint32_t preamble) {
    if (long_updates_->size() == start_) return {word_, used_, preamble};
    const auto size = static_cast<std::uint32_t>(spill().size() - start_);
    if (size > kMaxBits) {
      long_updates_->align();
      return {start_ / 8, size, preamble};
    }
    const auto bits = load<std::uint64_t>(long_updates_->data() + start_ / 8) & low_mask(size);
    long_updates_->rewind(start_ / 8);
    return {bits, size, preamble};
  }

 private:
  BitWriter* long_updates_;
  std::size_t start_;
  std::uint64_t word_ = 0;
  unsigned used_ = 0;
};

UpdateWriter::UpdateWriter(std::size_t types, bool with_values)
    : type_bits_(index_bits(types)), with_values_(with_values) {}

void UpdateWriter::release() {
  long_updates_.release();
  runs_.clear();
  trim_scratch(runs_);
}

EncodedUpdate UpdateWriter::encode_removal(bool destroyed) {
  return {(destroyed ? 0b11U : 0b01U) << kRemoval, kRemoval + 2};
}

void UpdateWriter::write(BitWriter& out, const EncodedUpdate& encoded) const {
  if (encoded.size <= kMaxBits) return out.put(encoded.bits, encoded.size);
  out.put_stream(long_updates_.data() + encoded.bits, encoded.size);
}

void UpdateWriter::write_common_mask(BitWriter& out, const TypeCodec& type_codec, std::uint64_t common_mask) {
  out.put_unary(kCommonMask);
  out.put_wide(common_mask, common_mask_bits(type_codec));
}

std::size_t UpdateWriter::common_mask_size(const TypeCodec& type_codec) {
  return kCommonMask + 1 + common_mask_bits(type_codec);
}

inline std::span<const std::uint64_t> UpdateWriter::find_changes(const ChangeRecord& record, const DeltaSpec& spec) {
  const TypeCodec& type_codec = record.type_codec();
  const std::uint32_t visible = type_codec.visible_to(spec.access);
  if (changed_.size() <= visible / 64) changed_.resize(visible / 64 + 1);
  const Stamp* stamps = record.stamps();
  std::size_t words = 1;  // Up to the last that is not 0.
  changed_[0] = 0;
  for (std::uint32_t first = 0; first < visible; first += 64) {
    const std::uint32_t count = std::min(visible - first, 64U);
    std::uint64_t mask = stamps_after(stamps + first, count, spec.base);
    // A struct brings every member that the client may lack, or after a loss it could hold a mix that never was.
    std::uint64_t unconfirmed = type_codec.struct_members[first / 64] & ~mask;
    for (unconfirmed &= stamps_after(stamps + first, count, spec.confirmed); unconfirmed != 0;
         unconfirmed &= unconfirmed - 1) {
      const VariableCodec& variable_codec =
          type_codec.variables[first + static_cast<std::uint32_t>(std::countr_zero(unconfirmed))];
      if (*std::max_element(stamps + variable_codec.field_first, stamps + variable_codec.field_end) > spec.base) {
        mask |= unconfirmed & ~(unconfirmed - 1);
      }
    }
    changed_[first / 64] = mask;
    if (mask != 0) words = first / 64 + 1;
  }
  return {changed_.data(), words};
}

inline void UpdateWriter::write_values(Builder& out, const ChangeRecord& record, std::span<const std::uint64_t> changed,
                                       Stamp confirmed) {
  const VariableCodec* variables = record.type_codec().variables.data();
  DeltaWidths widths(record, confirmed);
  for (std::uint32_t word = 0; word < changed.size(); ++word) {
    for (std::uint64_t mask = changed[word]; mask != 0; mask &= mask - 1) {
      const std::uint32_t index = 64 * word + static_cast<std::uint32_t>(std::countr_zero(mask));
      const VariableCodec& variable_codec = variables[index];
      unsigned bits = variable_codec.bits;
      if (variable_codec.delta_group != kNoDeltaGroup && confirmed != 0) {
        bits = widths.bits_for(variable_codec, [&](std::uint64_t value, unsigned count) { out.put(value, count); });
      } else if (variable_codec.fast_path == VariableCodec::FastPath::None) {
        write_variable(out.spill(), record, index, confirmed);
        continue;
      }
      out.put(record.words()[variable_codec.word] & low_mask(bits), bits);
    }
  }
}

// The short way, for the usual delta: a few numbers, no marks, and it fits one word. Else the code has a size of 0.
inline EncodedUpdate UpdateWriter::encode_fast(const ChangeRecord& record, const DeltaSpec& spec, Stamp now,
                                               std::uint64_t common_mask) {
  const TypeCodec& type_codec = record.type_codec();
  const std::uint32_t visible = type_codec.visible_to(spec.access);
  const Stamp confirmed = spec.confirmed;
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
  const std::uint64_t smooth = mask & type_codec.smooth_mask;
  if (((mask & ~type_codec.number_mask) | (unconfirmed & seen & ~mask & type_codec.struct_members[0])) != 0 ||
      mask == 0 || (smooth != 0 && stamps[std::countr_zero(smooth)] != now)) {
    return {};
  }
  EncodedUpdate encoded{1U << kCommonDelta, kCommonDelta + 1, type_codec.type->index};
  if (mask != common_mask) {
    if (type_codec.variables.size() > kPlainMaskBits) return {};
    encoded = {(mask << 1U | 1U) << kDelta, kDelta + 1 + static_cast<std::uint32_t>(type_codec.variables.size())};
  }
  const auto put = [&](std::uint64_t value, unsigned count) {
    encoded.bits |= value << encoded.size % 64;
    encoded.size += count;
  };
  DeltaWidths widths(record, confirmed);
  for (; mask != 0; mask &= mask - 1) {
    const VariableCodec& variable_codec = type_codec.variables[static_cast<std::size_t>(std::countr_zero(mask))];
    const unsigned bits =
        variable_codec.delta_group != kNoDeltaGroup ? widths.bits_for(variable_codec, put) : variable_codec.bits;
    put(record.words()[variable_codec.word] & low_mask(bits), bits);
  }
  return encoded.size <= kMaxBits ? encoded : EncodedUpdate();
}

EncodedUpdate UpdateWriter::encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec, Stamp now,
                                   std::uint64_t common_mask) {
  const EncodedUpdate encoded = with_values_ ? encode_fast(record, spec, now, common_mask) : EncodedUpdate();
  return encoded.size != 0 ? encoded : encode_general(record, id, spec, now, common_mask);
}

EncodedUpdate UpdateWriter::encode_general(const ChangeRecord& record, rep_id id, const DeltaSpec& spec, Stamp now,
                                           std::uint64_t common_mask) {
  Builder out(long_updates_);
  if (const InterpolationHints hints = hints_of(record, spec, now); hints.any()) write_hints(long_updates_, hints);
  if (spec.base == 0) {
    write_full(out, record, id, spec.access);
    return out.finish(EncodedUpdate::kNoPreamble);
  }
  const TypeCodec& type_codec = record.type_codec();
  const std::span<const std::uint64_t> changed = find_changes(record, spec);
  const bool standalone = spec.confirmed == 0;
  const bool is_common = !standalone && changed.size() == 1 && changed[0] == common_mask && common_mask != 0;
  const unsigned tag = is_common ? kCommonDelta : standalone ? kStandaloneDelta : kDelta;
  out.put(1U << tag, tag + 1);
  if (standalone) out.put(type_codec.type->index, type_bits_);
  if (!is_common && type_codec.variables.size() <= kPlainMaskBits) {
    out.put(changed[0], static_cast<unsigned>(type_codec.variables.size()));
  } else if (!is_common) {
    write_mask(out.spill(), changed, type_codec.variables.size());
  }
  if (with_values_) write_values(out, record, changed, spec.confirmed);
  return out.finish(is_common ? type_codec.type->index : EncodedUpdate::kNoPreamble);
}

// The mask of a large type: 0 and a bit for each variable, or 1, a count as number(1) and each gap as number(2).
void UpdateWriter::write_mask(BitWriter& out, std::span<const std::uint64_t> changed, std::size_t variables) {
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

void UpdateWriter::write_variable(BitWriter& out, const ChangeRecord& record, std::uint32_t index, Stamp confirmed) {
  const Variable& variable = *record.type_codec().variables[index].variable;
  if (variable.coding != Coding::Vector) return write_whole(out, variable, record.words());
  record.vector(index).changed_since(confirmed, runs_);
  write_vector(out, variable, record.vector(index), runs_);
}

void UpdateWriter::write_full(Builder& out, const ChangeRecord& record, rep_id id, FieldAccess access) {
  const TypeCodec& type_codec = record.type_codec();
  out.put(1U << kFull | std::uint64_t{type_codec.type->index} << (kFull + 1), kFull + 1 + type_bits_);
  write_id(out.spill(), id);
  out.put(1U << static_cast<unsigned>(access), static_cast<unsigned>(access) + 1);
  for (std::uint32_t i = 0; with_values_ && i < type_codec.visible_to(access); ++i) {
    const VariableCodec& variable_codec = type_codec.variables[i];
    const Word* words = record.words() + variable_codec.word;
    if (variable_codec.fast_path != VariableCodec::FastPath::None) {
      const bool given = *words != type_codec.defaults[variable_codec.word];
      out.put(given ? std::uint64_t{*words} << 1U | 1U : 0, given ? variable_codec.bits + 1U : 1);
      continue;
    }
    const Variable& variable = *variable_codec.variable;
    const bool given = variable.coding == Coding::Vector
                           ? record.vector(i).size() != 0
                           : !std::equal(words, words + variable.words, &type_codec.defaults[variable.word]);
    out.put(given ? 1 : 0, 1);
    if (given) write_variable(out.spill(), record, i, 0);
  }
}

}  // namespace replicate::impl
