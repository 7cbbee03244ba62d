#include "codec/packed/update.h"

#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

// The value nearest to `held` that ends in `low`.
Word nearest_with_low_bits(const Variable& variable, Word held, Word low, unsigned width) {
  const unsigned spare = 32 - width;
  const Word value = held + static_cast<Word>(static_cast<std::int32_t>((low - held) << spare) >> spare);
  return variable.coding == Coding::Angle ? value & static_cast<Word>(variable.span) : value;
}

void read_variable(BitReader& in, const Variable& variable, const ObjectState& state, bool keep) {
  if (variable.coding == Coding::Vector) return read_vector(in, variable, keep ? state.value() : nullptr);
  read_whole(in, variable, state.words());
  if (in.ok()) dequantise(variable, state.words(), state.value());
}

}  // namespace

UpdateReader::UpdateReader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool* pool)
    : type_codecs_(&type_codecs), pool_(pool), common_masks_(type_codecs.size()) {}

void UpdateReader::start_packet() {
  for (const std::uint32_t type : types_with_mask_) common_masks_[type] = 0;
  types_with_mask_.clear();
}

void UpdateReader::read(BitReader& in, const SlotState& held, Update& update) {
  std::uint64_t tag = in.get_unary();
  if (tag == kCommonMask && held.type_codec != nullptr) {
    common_masks_[held.type_codec->type->index] = in.get_wide(common_mask_bits(*held.type_codec));
    types_with_mask_.push_back(held.type_codec->type->index);
    tag = in.get_unary();
  }
  if (tag == kHints) {
    update.hints = read_hints(in);
    tag = in.get_unary();
  }
  if (tag == kFull) return read_full(in, update);
  if (tag == kRemoval) {
    update.form = in.get_bit() ? Update::Form::Destroyed : Update::Form::OutOfView;
    return;
  }
  update.type_codec = tag == kStandaloneDelta ? read_type(in) : held.type_codec;
  if (tag > kStandaloneDelta || update.type_codec == nullptr ||
      (held.type_codec != nullptr && held.type_codec != update.type_codec)) {
    in.fail();
    return;
  }
  changed_.clear();
  if (tag == kCommonDelta) {
    for (std::uint64_t mask = common_masks_[update.type_codec->type->index]; mask != 0; mask &= mask - 1) {
      changed_.push_back(static_cast<std::uint32_t>(std::countr_zero(mask)));
    }
    if (changed_.empty()) in.fail();
  } else {
    read_mask(in, update.type_codec->variables.size(), [&](std::uint32_t index) { changed_.push_back(index); });
  }
  if (in.ok()) read_delta(in, held, tag != kStandaloneDelta, update);
}

const TypeCodec* UpdateReader::read_type(BitReader& in) {
  const std::uint64_t index = in.get(index_bits(type_codecs_->size()));
  return index < type_codecs_->size() ? &(*type_codecs_)[index] : nullptr;
}

void UpdateReader::read_delta(BitReader& in, const SlotState& held, bool low_bits, Update& update) {
  const TypeCodec& type_codec = *update.type_codec;
  update.form = held.type_codec != nullptr ? Update::Form::Delta : Update::Form::Unheld;
  if (pool_ == nullptr) {
    update.fields.assign(type_codec.type->fields.size() / 64 + 1, 0);
    for (const std::uint32_t index : changed_) {
      const std::uint32_t field = type_codec.variables[index].variable->field;
      update.fields[field / 64] |= std::uint64_t{1} << field % 64;
    }
    return;
  }
  update.state = held.state ? pool_->copy(held.state) : pool_->make(type_codec);
  std::uint32_t delta_group = kNoDeltaGroup;
  unsigned width = 0;
  for (const std::uint32_t index : changed_) {
    const VariableCodec& variable_codec = type_codec.variables[index];
    const Variable& variable = *variable_codec.variable;
    const bool in_delta_group = low_bits && variable_codec.delta_group != kNoDeltaGroup;
    if (in_delta_group && variable_codec.delta_group != delta_group) {
      delta_group = variable_codec.delta_group;
      width = in.get32(type_codec.delta_groups[delta_group].width_bits) + 1;
    }
    if (!in_delta_group || width == 1 || width >= variable_codec.bits) {
      read_variable(in, variable, update.state, held.type_codec != nullptr);
      continue;
    }
    Word& word = update.state.words()[variable_codec.word];
    word = nearest_with_low_bits(variable, word, in.get32(width), width);
    if (word > variable.span) in.fail();
    dequantise(variable, update.state.words(), update.state.value());
  }
}

void UpdateReader::read_full(BitReader& in, Update& update) {
  update.form = Update::Form::Full;
  update.type_codec = read_type(in);
  update.id = read_id(in);
  const std::uint64_t access = in.get_unary();
  if (update.type_codec == nullptr || access > static_cast<unsigned>(FieldAccess::Owner)) in.fail();
  if (!in.ok()) return;
  update.access = static_cast<FieldAccess>(access);
  if (pool_ == nullptr) return;
  update.state = pool_->make(*update.type_codec);
  for (std::uint32_t i = 0; i < update.type_codec->type->visible_to(update.access); ++i) {
    if (in.get_bit()) read_variable(in, *update.type_codec->variables[i].variable, update.state, true);
  }
}

}  // namespace replicate::impl
