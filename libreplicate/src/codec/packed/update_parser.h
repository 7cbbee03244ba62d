// The one reader of the grammar in update.h. It finds which values an update holds and how each is sent, and leaves the
// values themselves to its caller. UpdateReader applies them to a replica's state at the start of a client's frame, and
// UpdateMeasurer counts their bits when the host flushes a tick.
#pragma once

#include <span>
#include <vector>

#include "codec/bits.h"
#include "codec/packed/update.h"
#include "codec/packed/values.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

class UpdateParser {
 public:
  // With `names_base`, a delta has a base, as at wire level 2.
  UpdateParser(const std::vector<TypeCodec>& type_codecs, bool names_base)
      : type_codecs_(&type_codecs), names_base_(names_base) {}

  // Reads everything between an update's first tag, which the caller has read, and its values. `held` is the type of
  // the object in the update's slot, or null if there is none. `common_masks` is indexed by type.
  //
  // Returns whether values follow. They do not after a removal, or after a malformed update, which also fails `in`.
  bool read_head(BitReader& in, std::uint64_t tag, const TypeCodec* held, std::span<const std::uint64_t> common_masks,
                 Update& update) {
    if (tag == kHints) {
      update.hints = {in.get_bit(), in.get_number(0), in.get_number(0), in.get_number(0)};
      tag = in.get_unary();
    }
    if (tag == kRemoval) {
      update.form = in.get_bit() ? Update::Form::Destroyed : Update::Form::OutOfView;
      return false;
    }
    if (tag == kFull) {
      read_full_head(in, update);
    } else {
      read_delta_head(in, tag, held, common_masks, update);
    }
    return update.type_codec != nullptr && in.ok();
  }

  // The indices of the variables in the delta whose head was read last.
  std::span<const std::uint32_t> changed() const { return changed_; }

  // Goes through the values of the update whose head was read last. Each callback must take its value from `in`:
  // read_value(variable_codec) a whole value or a patch, and read_low_bits(variable_codec, width) that many bits.
  template <class ReadValue, class ReadLowBits>
  void read_values(BitReader& in, const Update& update, ReadValue read_value, ReadLowBits read_low_bits) const {
    const TypeCodec& type_codec = *update.type_codec;
    if (update.form == Update::Form::Full) {
      for (std::uint32_t i = 0; i < type_codec.visible_to(update.access); ++i) {
        if (in.get_bit()) read_value(type_codec.variables[i]);
      }
      return;
    }
    const bool standalone = standalone_;
    std::uint32_t delta_group = kNoDeltaGroup;
    unsigned width = 0;
    for (const std::uint32_t index : changed_) {
      const VariableCodec& variable_codec = type_codec.variables[index];
      const bool has_width = !standalone && variable_codec.delta_group != kNoDeltaGroup;
      if (has_width && variable_codec.delta_group != delta_group) {
        delta_group = variable_codec.delta_group;
        width = in.get32(variable_codec.width_bits) + 1;
      }
      if (has_width && width != 1 && width < variable_codec.bits) {
        read_low_bits(variable_codec, width);
      } else {
        read_value(variable_codec);
      }
    }
  }

 private:
  // Returns null if the schema has no such type.
  const TypeCodec* read_type(BitReader& in) const {
    const std::uint32_t index = in.get32(index_bits(type_codecs_->size()));
    return index < type_codecs_->size() ? &(*type_codecs_)[index] : nullptr;
  }

  void read_full_head(BitReader& in, Update& update) const {
    update.form = Update::Form::Full;
    update.type_codec = read_type(in);
    update.id = read_id(in);
    const std::uint64_t access = in.get_unary();
    if (update.type_codec == nullptr || access > static_cast<unsigned>(FieldAccess::Owner)) in.fail();
    if (in.ok()) update.access = static_cast<FieldAccess>(access);
  }

  void read_delta_head(BitReader& in, std::uint64_t tag, const TypeCodec* held,
                       std::span<const std::uint64_t> common_masks, Update& update) {
    standalone_ = tag == kStandaloneDelta;
    update.form = held != nullptr ? Update::Form::Delta : Update::Form::Unheld;
    update.type_codec = standalone_ ? read_type(in) : held;
    if (tag > kStandaloneDelta || update.type_codec == nullptr || (held != nullptr && held != update.type_codec)) {
      in.fail();
      return;
    }
    changed_.clear();
    if (tag != kCommonDelta) {
      read_mask(in, update.type_codec->variables.size());
      if (names_base_ && tag == kDelta) update.base_age = in.get_bit() ? 1 : in.get_number(0);
      return;
    }
    for (std::uint64_t mask = common_masks[update.type_codec->type->index]; mask != 0; mask &= mask - 1) {
      changed_.push_back(static_cast<std::uint32_t>(std::countr_zero(mask)));
    }
    if (changed_.empty()) in.fail();
  }

  void read_mask(BitReader& in, std::size_t variables) {
    if (variables <= kPlainMaskBits || !in.get_bit()) {
      for (std::uint32_t i = 0; i < variables; ++i) {
        if (in.get_bit()) changed_.push_back(i);
      }
      return;
    }
    std::uint64_t next = 0;
    for (std::uint32_t count = in.get_number(1); count > 0 && in.ok(); --count) {
      next += in.get_number(2);
      if (next >= variables) in.fail();
      changed_.push_back(static_cast<std::uint32_t>(next++));
    }
  }

  const std::vector<TypeCodec>* type_codecs_;
  bool names_base_;
  // These two describe the delta whose head was read last.
  std::vector<std::uint32_t> changed_;
  bool standalone_ = false;
};

}  // namespace replicate::impl
