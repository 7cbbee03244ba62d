// One number, string or vector of a table, found by name. c/value.h says how each function behaves.
#pragma once

#include <string_view>

#include "base/error.h"
#include "codec/value/owned_value.h"
#include "schema/model.h"

namespace replicate::impl {

struct Path {
  const Type* type = nullptr;
  const Variable* vector = nullptr;  // That it leads to or through.
  const Layout* layout = nullptr;    // The table's, or an element's.
  const Variable* variable = nullptr;
  std::size_t offset = 0;  // In `layout`. Past the variable's own only inside a quaternion.

  bool in_element() const { return layout != &type->layout; }
};

Error find_path(const Type& type, std::string_view name, Path& path);

// Null if no member has this value.
const char* member_name(const Enum& enumeration, std::int64_t value);

double get_number(const Path& path, const void* value, std::size_t index);
std::int64_t get_integer(const Path& path, const void* value, std::size_t index);
std::string_view get_text(const Path& path, const void* value, std::size_t index);
std::size_t get_length(const Path& path, const void* value);

struct Destination {
  void* value;
  std::size_t index;
  OwnedValue* owner;
};

Error set_number(const Path& path, Destination to, double number);
Error set_integer(const Path& path, Destination to, std::int64_t integer);
Error set_text(const Path& path, Destination to, std::string_view text);
Error set_length(const Path& path, Destination to, std::size_t length);

}  // namespace replicate::impl
