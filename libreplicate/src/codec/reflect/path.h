// Finds one number, string or vector of a table by a name such as "at.x", and reads or writes it. This stands behind
// the public rep_path, for programs that know their schema only at run time. c/value.h says how each function behaves.
#pragma once

#include <string_view>

#include "base/error.h"
#include "codec/value/owned_value.h"
#include "schema/model.h"

namespace replicate::impl {

struct Path {
  const Type* type = nullptr;
  const Variable* vector = nullptr;  // The vector that the path leads to or through, or null if there is none.
  const Layout* layout = nullptr;    // The layout that holds `variable`: the table's, or an element's.
  const Variable* variable = nullptr;
  std::size_t offset = 0;  // In `layout`. It differs from the variable's own only for a component of a quaternion.

  bool in_element() const { return layout != &type->layout; }
};

Error find_path(const Type& type, std::string_view name, Path& path);

// Returns null if no member has this value.
const char* member_name(const Enum& enumeration, std::int64_t value);

double get_number(const Path& path, const void* value, std::size_t index);
std::int64_t get_integer(const Path& path, const void* value, std::size_t index);
std::string_view get_text(const Path& path, const void* value, std::size_t index);
std::size_t get_length(const Path& path, const void* value);

// What a setter writes to.
struct Destination {
  void* value;        // The table's struct.
  std::size_t index;  // Which element, if the path goes through a vector.
  OwnedValue* owner;  // Gives the memory for a message's strings and vectors. It may be null for anything else.
};

Error set_number(const Path& path, Destination to, double number);
Error set_integer(const Path& path, Destination to, std::int64_t integer);
Error set_text(const Path& path, Destination to, std::string_view text);
Error set_length(const Path& path, Destination to, std::size_t length);

}  // namespace replicate::impl
