#include "codec/packed/update_measurer.h"

#include "codec/packed/patches.h"

namespace replicate::impl {

// A delta group lies within one field, so that field pays for the group's width. In a full update, no field pays for
// the bit that says whether a variable has its default, so a field at its default costs nothing.
void UpdateMeasurer::measure(Bytes encoded, const TypeCodec& type_codec, std::span<const std::uint64_t> common_masks,
                             std::vector<FieldSize>& fields) {
  BitReader in(encoded);
  Update update;
  if (!parser_.read_head(in, in.get_unary(), &type_codec, common_masks, update)) return;
  words_.resize(std::max<std::size_t>(words_.size(), type_codec.type->layout.words));

  std::size_t uncharged = in.remaining();
  std::uint32_t field = UINT32_MAX;
  const auto charge = [&](const Variable& variable) {
    if (std::exchange(field, variable.field) != variable.field) fields.push_back({field});
    fields.back().bits += uncharged - in.remaining();
    uncharged = in.remaining();
  };
  const auto skip_value = [&](const VariableCodec& variable_codec) {
    const Variable& variable = *variable_codec.variable;
    if (update.form == Update::Form::Full) uncharged = in.remaining();
    if (variable.indirect()) {
      read_patch(in, variable, nullptr);
    } else {
      read_whole(in, variable, words_.data());
    }
    charge(variable);
  };
  const auto skip_low_bits = [&](const VariableCodec& variable_codec, unsigned width) {
    in.get(width);
    charge(*variable_codec.variable);
  };
  parser_.read_values(in, update, skip_value, skip_low_bits);
}

}  // namespace replicate::impl
