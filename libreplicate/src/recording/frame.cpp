#include "recording/frame.h"

namespace replicate::impl {
namespace {

void add_components(const Variable& variable, std::vector<Component>& components) {
  const auto add = [&](std::uint32_t word, std::uint32_t shift, unsigned bits) {
    components.push_back({word, shift, static_cast<Word>(low_mask(bits))});
  };
  if (variable.coding == Coding::Quaternion) {
    add(variable.word, 0, 2);
    for (std::uint32_t i = 0; i < 3; ++i) add(variable.word, 2 + i * variable.bits, variable.bits);
  } else if (variable.coding == Coding::Exact) {
    for (std::uint32_t i = 0; i < variable.words; ++i) add(variable.word + i, 0, 32);
  } else {
    add(variable.word, 0, variable.bits);
  }
}

}  // namespace

RecordedType::RecordedType(const TypeCodec& its_codec) : type_codec(&its_codec) {
  for (std::uint32_t i = 0; i < its_codec.variables.size(); ++i) {
    const Variable& variable = *its_codec.variables[i].variable;
    if (variable.smooth) {
      add_components(variable, components);
    } else {
      discrete.push_back(i);
    }
  }
}

std::vector<RecordedType> make_recorded_types(const std::vector<TypeCodec>& type_codecs) {
  return {type_codecs.begin(), type_codecs.end()};
}

void RecordedMotion::start(const RecordedType& type, const Word* words) {
  changed = 0;
  axes.clear();
  for (const Component& component : type.components) axes.push_back({component.get(words)});
}

}  // namespace replicate::impl
