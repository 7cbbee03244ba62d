#include "codec/value/input_rules.h"

#include <algorithm>
#include <cstring>

#include "codec/value/fields.h"

namespace replicate::impl {

void latch_input(const Layout& layout, const void* input, Word* words, MisuseWarnings& warnings) {
  for (const Variable& variable : layout.variables) {
    const void* from = is_present(layout, variable, input) ? input : layout.defaults.data();
    const auto* neutral = &layout.defaults[variable.offset];
    if (variable.press && std::memcmp(offset_by(from, variable.offset), neutral, variable.size) == 0) continue;
    if (quantise(variable, from, words) != Fit::Good) warnings.note(variable);
  }
}

void decode_input(const Layout& layout, const Word* words, void* input) {
  for (const Variable& variable : layout.variables) {
    if (is_present(layout, variable, input)) {
      dequantise(variable, words, input);
    } else {
      copy_variables({&variable, 1}, layout.defaults.data(), input);
    }
  }
}

void release_presses(const Layout& layout, Word* words) {
  for (const Variable& variable : layout.variables) {
    if (variable.press) quantise(variable, layout.defaults.data(), words);
  }
}

bool is_redundant(const Layout& layout, const Word* input, const Word* neighbour, bool wide_are_axes) {
  const std::vector<Word> neutral = default_words(layout);
  return std::ranges::all_of(layout.variables, [&](const Variable& variable) {
    const auto same_as = [&](const Word* other) {
      return std::equal(input + variable.word, input + variable.word + variable.words, other + variable.word);
    };
    if (variable.press) return same_as(neutral.data());
    const bool whole = variable.coding == Coding::Integer || variable.coding == Coding::Reference;
    return !whole || (wide_are_axes && variable.bits > 1) || same_as(neighbour);
  });
}

}  // namespace replicate::impl
