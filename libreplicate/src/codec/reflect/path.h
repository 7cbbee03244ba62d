// Finds one number, string, vector or collection of a table by a name such as "at.x", and reads or writes it. This
// stands behind the public rep_path, for programs that know their schema only at run time. c/value.h says how each
// function behaves.
#pragma once

#include <string_view>

#include <replicate/c/collection.h>

#include "base/error.h"
#include "codec/value/owned_value.h"
#include "schema/model.h"

namespace replicate::impl {

struct Path {
  // One move on the way from the table's struct to the variable.
  struct Step {
    enum class Kind : std::uint8_t {
      Table,     // Into the table that the field holds.
      Member,    // To a member of the union that the field is.
      Elements,  // Into the element of the field that the caller's index picks.
      Optional,  // To the value of an optional scalar.
    };

    Kind kind;
    const Field* field;
    const Field* member = nullptr;
  };

  const Type* type = nullptr;
  std::vector<Step> steps = {};
  const Field* outermost = nullptr;  // The table's own field with which the path begins.
  // The field whose selector the path leads to, or whose box it asks about. Otherwise null.
  const Field* selected = nullptr;
  const Variable* vector = nullptr;  // The first vector or collection that the path leads to or through, or null.
  std::size_t steps_to_vector = 0;
  const Layout* layout = nullptr;  // The layout that holds `variable`.
  const Variable* variable = nullptr;
  std::size_t offset = 0;  // In `layout`. It differs from the variable's own only for a component of a quaternion.

  bool in_element() const { return vector != nullptr && steps.size() > steps_to_vector; }
};

Error find_path(const Type& type, std::string_view name, Path& path);

// Returns null if no member has this value.
const char* member_name(const Enum& enumeration, std::int64_t value);

double get_number(const Path& path, const void* value, std::size_t index);
std::int64_t get_integer(const Path& path, const void* value, std::size_t index);
std::string_view get_text(const Path& path, const void* value, std::size_t index);
std::size_t get_length(const Path& path, const void* value);
const rep_collection* get_collection(const Path& path, const void* value, std::size_t index);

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
Error edit_collection(const Path& path, Destination to, rep_collection**& field);

}  // namespace replicate::impl
