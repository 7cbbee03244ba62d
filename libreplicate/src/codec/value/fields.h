// Reaches the fields of a struct in memory, for code that works by field and not by wire word: FlatBuffers, JSON, paths
// and the conversion between schemas. A nested table is reached in one way whether it is optional, required, boxed or a
// union's member. operations.h does the same for the elements of vectors and collections.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "base/bytes.h"
#include "base/function_ref.h"
#include "base/utf8.h"
#include "schema/model.h"

namespace replicate::impl {

inline const std::uint8_t* address_of(const Variable& variable, const void* value) {
  return offset_by(value, variable.offset);
}
inline std::uint8_t* address_of(const Variable& variable, void* value) { return offset_by(value, variable.offset); }

// The variables of a field that is not inline.
inline std::span<const Variable> variables_of(const Layout& layout, const Field& field) {
  return std::span(layout.variables).subspan(field.first_variable, field.variable_count);
}
inline std::span<const Variable> sent_variables(const Layout& layout, FieldAccess access) {
  return std::span(layout.variables).first(layout.type->visible_to(access));
}
// Visits the index of every variable of any field, its selectors included.
void for_each_variable(const Field& field, FunctionRef<void(std::uint32_t)> visit);

// Copies variable by variable, so that a struct's padding, which may hold anything, is left behind.
inline void copy_variables(std::span<const Variable> variables, const void* from, void* to) {
  for (const Variable& variable : variables) {
    std::memcpy(address_of(variable, to), address_of(variable, from), variable.size);
  }
}

// Whether every selector around the variable says that it is there.
inline bool is_present(const Layout& layout, const Variable& variable, const void* value) {
  for (const Variable* inner = &variable; inner->selector >= 0;) {
    const Variable& selector = layout.variables[static_cast<std::size_t>(inner->selector)];
    const std::uint8_t selected = *address_of(selector, value);
    if (selector.scalar == Scalar::Bool ? selected == 0 : selected != inner->selected) return false;
    inner = &selector;
  }
  return true;
}

// The start of a string that the wire would carry: UTF-8, and no longer than its limit.
inline std::string_view sent_text(const Variable& variable, const void* value) {
  const std::string_view text = load_string(variable, value);
  return text.substr(0, valid_utf8_prefix(text, variable.max_length));
}
// A borrowed string points to the text, and any other copies it. For an inline string, the text must be within the
// variable's max_length.
void store_string(const Variable& variable, void* value, std::string_view text);

// The fields of one table, and the struct in which they lie. For an inline table, that is the outer one's.
template <class Void>
struct TableIn {
  TableIn(const Layout& its_layout, std::span<const Field> its_fields, Void* its_value)
      : layout(&its_layout), fields(its_fields), value(its_value) {}
  TableIn(const Type& type, Void* its_value) : TableIn(type.layout, type.fields, its_value) {}
  operator TableIn<const void>() const
    requires(!std::is_const_v<Void>)
  {
    return {*layout, fields, value};
  }

  // The first variable of a field that is not inline.
  const Variable& variable(const Field& field) const { return layout->variables[field.first_variable]; }
  const Variable& selector(const Field& field) const {
    return layout->variables[static_cast<std::size_t>(field.selector)];
  }

  const Layout* layout;
  std::span<const Field> fields;
  Void* value;
};
using TableView = TableIn<const void>;
using TableRef = TableIn<void>;

// In the rest, `field` is one of the table's fields, or a member of one of its unions.

// False for an optional scalar or table that is null, for an empty box, and for a union with no member.
bool has_value(TableView table, const Field& field);
// Returns the member that a union holds, or null.
const Field* chosen_member(TableView table, const Field& field);
// Returns the table that a field holds. If it has none, the result holds the defaults.
TableView nested_table(TableView table, const Field& field);

// Gives the field its default, which for most is to be absent or empty.
void reset_field(TableRef table, const Field& field);
// Makes an optional scalar or table present. What it holds stays as it is.
void set_present(TableRef table, const Field& field);
// Makes a union hold this member. It starts at its defaults, unless the union held it already.
void choose_member(TableRef table, const Field& field, const Field& member);
// Makes a table present if it is not, and returns it for writing.
TableRef edit_table(TableRef table, const Field& field);

}  // namespace replicate::impl
