#include "codec/packed/update_reader.h"

#include "codec/packed/patches.h"

namespace replicate::impl {
namespace {

// Returns the value nearest to `held` whose lowest `width` bits are `low`. The difference of the low bits, read as a
// signed number of that width, is the shortest way there.
Word nearest_with_low_bits(const Variable& variable, Word held, Word low, unsigned width) {
  const unsigned spare = 32 - width;
  const Word value = held + static_cast<Word>(static_cast<std::int32_t>((low - held) << spare) >> spare);
  return variable.coding == Coding::Angle ? value & static_cast<Word>(variable.span) : value;
}

// Without `keep` a patch is only skipped, because its changes cannot be applied to elements that the client lacks.
void read_variable(BitReader& in, const Variable& variable, const ObjectState& state, bool keep) {
  if (variable.indirect()) return read_patch(in, variable, keep ? state.value() : nullptr);
  read_whole(in, variable, state.words());
  if (in.ok()) dequantise(variable, state.words(), state.value());
}

}  // namespace

UpdateReader::UpdateReader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool* pool, bool names_base)
    : parser_(type_codecs, names_base), pool_(pool), common_masks_(type_codecs.size()) {}

void UpdateReader::start_packet() {
  for (const std::uint32_t type : types_with_mask_) common_masks_[type] = 0;
  types_with_mask_.clear();
}

void UpdateReader::read(BitReader& in, std::uint64_t tag, const SlotState& held, Update& update) {
  if (tag == kCommonMask && held.type_codec != nullptr) {
    common_masks_[held.type_codec->type->index] = in.get_wide(common_mask_bits(*held.type_codec));
    types_with_mask_.push_back(held.type_codec->type->index);
    tag = in.get_unary();
  }
  if (!parser_.read_head(in, tag, held.type_codec, common_masks_, update)) return;
  if (pool_ != nullptr) {
    read_state(in, held, update);
  } else if (update.form != Update::Form::Full) {
    list_changed_fields(update);
  }
}

void UpdateReader::list_changed_fields(Update& update) const {
  const TypeCodec& type_codec = *update.type_codec;
  update.fields.assign(type_codec.type->fields.size() / 64 + 1, 0);
  for (const std::uint32_t index : parser_.changed()) {
    const std::uint32_t field = type_codec.variables[index].variable->field;
    update.fields[field / 64] |= std::uint64_t{1} << field % 64;
  }
}

// A delta is applied to a copy of the held state, and a full update to the type's defaults.
inline void UpdateReader::read_state(BitReader& in, const SlotState& held, Update& update) {
  update.state =
      update.form != Update::Form::Full && held.state ? pool_->copy(held.state) : pool_->make(*update.type_codec);
  const auto read_value = [&](const VariableCodec& variable_codec) {
    read_variable(in, *variable_codec.variable, update.state, update.form != Update::Form::Unheld);
  };
  const auto read_low_bits = [&](const VariableCodec& variable_codec, unsigned width) {
    const Variable& variable = *variable_codec.variable;
    Word& word = update.state.words()[variable_codec.word];
    word = nearest_with_low_bits(variable, word, in.get32(width), width);
    if (word > variable.span) in.fail();
    dequantise(variable, update.state.words(), update.state.value());
  };
  parser_.read_values(in, update, read_value, read_low_bits);
}

}  // namespace replicate::impl
