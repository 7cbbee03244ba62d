// Reaches the fields, strings and vectors of a struct in memory, for code that works by field and not by wire word:
// messages, JSON and paths.
//
// An object owns its strings and vectors. A message only points to them, and its layout is marked `borrowed`.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include <replicate/c/vector.h>

#include "base/bytes.h"
#include "schema/model.h"

namespace replicate::impl {

inline std::span<const Variable> variables_of(const Type& type, const Field& field) {
  return std::span(type.layout.variables).subspan(field.first_variable, field.variable_count);
}

// Copies variable by variable, so that a struct's padding, which may hold anything, is left behind.
inline void copy_variables(std::span<const Variable> variables, const void* from, void* to) {
  for (const Variable& variable : variables) {
    std::memcpy(offset_by(to, variable.offset), offset_by(from, variable.offset), variable.size);
  }
}

// Takes an object's vector or a message's.
inline rep_list load_elements(const Layout& layout, const Variable& variable, const void* value) {
  const void* at = offset_by(value, variable.offset);
  if (layout.borrowed) return load<rep_list>(at);
  const auto* vector = static_cast<const rep_vector*>(load<const void*>(at));
  return vector != nullptr ? rep_list{vector->data, vector->size} : rep_list{nullptr, 0};
}

// Returns an object's vector in the form that the functions of c/vector.h take.
inline rep_vector** vector_field(const Variable& variable, void* value) {
  return reinterpret_cast<rep_vector**>(offset_by(value, variable.offset));
}

// A message borrows the text, and an object copies it. The text must be within the variable's max_length.
inline void store_string(const Layout& layout, const Variable& variable, void* value, std::string_view text) {
  std::uint8_t* at = offset_by(value, variable.offset);
  if (layout.borrowed) return store(at, rep_text{text.data(), text.size()});
  std::memset(at, 0, variable.size);
  store(at, static_cast<std::uint32_t>(text.size()));
  std::ranges::copy(text, at + sizeof(std::uint32_t));
}

}  // namespace replicate::impl
