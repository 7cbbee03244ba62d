// The getters and setters of path.h. A getter of the wrong type is a fatal error, but a setter returns an Error.
#include <limits>

#include "base/finite.h"
#include "codec/reflect/name_errors.h"
#include "codec/reflect/path.h"
#include "codec/value/fields.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

bool is_string(const Variable& variable) { return variable.coding == Coding::String; }
bool is_number(const Variable& variable) { return !is_string(variable) && variable.coding != Coding::Vector; }
bool is_integer(const Variable& variable) { return is_number(variable) && !is_real(variable.scalar); }
bool is_text(const Variable& variable) {
  return is_string(variable) || (is_number(variable) && variable.enumeration != nullptr);
}

Error is_no(const Path& path, std::string_view wanted) {
  const Variable& variable = *path.variable;
  const std::string_view other = is_string(variable) ? "string" : "vector";
  return invalid(variable.path, fmt::format("is no {}: its type is {}", wanted,
                                            is_number(variable) ? name_of(variable.scalar) : other));
}

template <class T>
Error cannot_hold(const Variable& variable, T number) {
  return invalid(variable.path, fmt::format("cannot hold {}", number));
}

// Returns the struct or the element that holds the path's variable, or null if there is none.
const void* holder(const Path& path, const void* value, std::size_t index) {
  if (value == nullptr || !path.in_element()) return value;
  const rep_list elements = load_elements(path.type->layout, *path.vector, value);
  return index < elements.size ? offset_by(elements.data, index * path.layout->size) : nullptr;
}

Error check_value(const Path& path, Destination to) {
  if (to.value == nullptr) return invalid(path.variable->path, "cannot be set in a null value");
  const bool points = path.type->layout.borrowed && (path.vector != nullptr || is_string(*path.variable));
  if (points && (to.owner == nullptr || to.owner->get() != to.value)) {
    return invalid(path.variable->path, "is in a message, so setting it needs the rep_value that owns the message");
  }
  return {};
}

Error check_destination(const Path& path, Destination to) {
  if (Error error = check_value(path, to)) return error;
  if (holder(path, to.value, to.index) != nullptr) return {};
  return invalid(path.vector->path,
                 fmt::format("has no element {}: its length is {}", to.index, get_length(path, to.value)));
}

// The destination must be a message, and must have been checked.
Buffer& storage(Destination to, std::uint32_t field, std::size_t part) {
  if (to.owner == nullptr) fatal("a message's destination has no owner");
  return to.owner->storage(field, part);
}

// Copies a message's elements into its owner's memory, since they may lie in the caller's, and gives the vector this
// length.
std::uint8_t* own_elements(const Path& path, Destination to, std::size_t length) {
  const std::size_t stride = path.vector->element->size;
  const rep_list present = load_elements(path.type->layout, *path.vector, to.value);
  Buffer& bytes = storage(to, path.vector->field, 0);
  if (present.data != bytes.data()) {
    bytes = Buffer(offset_by(present.data, 0), offset_by(present.data, std::min(present.size, length) * stride));
  }
  bytes.resize(length * stride);
  store(offset_by(to.value, path.vector->offset), rep_list{bytes.data(), length});
  return bytes.data();
}

// Does the same as `holder`, for writing. The destination must have been checked.
void* writable_holder(const Path& path, Destination to) {
  if (!path.in_element()) return to.value;
  if (!path.type->layout.borrowed) return rep_vector_edit(vector_field(*path.vector, to.value), to.index, 1);
  return own_elements(path, to, get_length(path, to.value)) + to.index * path.layout->size;
}

Error set_string(const Path& path, Destination to, std::string_view text) {
  const Variable& variable = *path.variable;
  if (Error error = check_length(variable, variable.path, text)) return error;
  if (!is_utf8(text)) return invalid(variable.path, "must be UTF-8");
  if (Error error = check_destination(path, to)) return error;
  // The text may be the very one that it replaces.
  Buffer copy(text.begin(), text.end());
  const std::string_view copied(reinterpret_cast<const char*>(copy.data()), copy.size());
  store_string(*path.layout, variable, writable_holder(path, to), copied);
  if (path.layout->borrowed) {
    Buffer& kept = path.in_element() ? storage(to, path.vector->field, to.index + 1) : storage(to, variable.field, 0);
    kept.swap(copy);
  }
  return {};
}

}  // namespace

const char* member_name(const Enum& enumeration, std::int64_t value) {
  const Enum::Member* member = find_member(enumeration, value);
  return member != nullptr ? member->name.c_str() : nullptr;
}

double get_number(const Path& path, const void* value, std::size_t index) {
  if (!is_number(*path.variable)) fatal(is_no(path, "number").message);
  const Scalar scalar = path.variable->scalar;
  if (!is_real(scalar)) {
    const std::int64_t bits = get_integer(path, value, index);
    return scalar == Scalar::U64 ? static_cast<double>(static_cast<std::uint64_t>(bits)) : static_cast<double>(bits);
  }
  const void* from = holder(path, value, index);
  return from != nullptr ? load_real(scalar, offset_by(from, path.offset)) : 0;
}

std::int64_t get_integer(const Path& path, const void* value, std::size_t index) {
  if (!is_integer(*path.variable)) fatal(is_no(path, "integer").message);
  const void* from = holder(path, value, index);
  return from != nullptr ? load_integer(path.variable->scalar, offset_by(from, path.offset)) : 0;
}

std::string_view get_text(const Path& path, const void* value, std::size_t index) {
  if (!is_text(*path.variable)) fatal(is_no(path, "string or enum").message);
  const void* from = holder(path, value, index);
  if (from == nullptr) return {};
  if (is_string(*path.variable)) return load_string(*path.layout, *path.variable, from);
  const char* name = member_name(*path.variable->enumeration, get_integer(path, value, index));
  return name != nullptr ? name : "";
}

std::size_t get_length(const Path& path, const void* value) {
  if (path.vector == nullptr) fatal(is_no(path, "vector").message);
  return value != nullptr ? load_elements(path.type->layout, *path.vector, value).size : 0;
}

Error set_number(const Path& path, Destination to, double number) {
  const Variable& variable = *path.variable;
  if (!is_number(variable)) return is_no(path, "number");
  if (is_integer(variable)) {
    const bool wide = variable.scalar == Scalar::U64;
    const bool fits = wide ? number >= 0 && number < 0x1p64 : number >= -0x1p63 && number < 0x1p63;
    if (!fits || std::trunc(number) != number) return cannot_hold(variable, number);
    return set_integer(
        path, to,
        wide ? static_cast<std::int64_t>(static_cast<std::uint64_t>(number)) : static_cast<std::int64_t>(number));
  }
  const double largest =
      variable.scalar == Scalar::F32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (is_nan(number) || std::abs(number) > largest) return cannot_hold(variable, number);
  if (Error error = check_destination(path, to)) return error;
  store_real(variable.scalar, offset_by(writable_holder(path, to), path.offset), number);
  return {};
}

Error set_integer(const Path& path, Destination to, std::int64_t integer) {
  const Variable& variable = *path.variable;
  if (!is_integer(variable)) return is_no(path, "integer");
  std::int64_t trial = 0;
  store_integer(variable.scalar, &trial, integer);
  const bool fits =
      variable.scalar == Scalar::Bool ? integer == 0 || integer == 1 : load_integer(variable.scalar, &trial) == integer;
  if (!fits || (variable.enumeration != nullptr && !is_member(*variable.enumeration, integer)))
    return cannot_hold(variable, integer);
  if (Error error = check_destination(path, to)) return error;
  store_integer(variable.scalar, offset_by(writable_holder(path, to), path.offset), integer);
  return {};
}

Error set_text(const Path& path, Destination to, std::string_view text) {
  const Variable& variable = *path.variable;
  if (!is_text(variable)) return is_no(path, "string or enum");
  if (is_string(variable)) return set_string(path, to, text);
  std::int64_t member = 0;
  if (Error error = read_enum(text, *variable.enumeration, variable.path, &member)) return error;
  return set_integer(path, to, load_integer(variable.scalar, &member));
}

Error set_length(const Path& path, Destination to, std::size_t length) {
  if (path.vector == nullptr) return is_no(path, "vector");
  const Variable& vector = *path.vector;
  if (Error error = check_count(vector, vector.path, length)) return error;
  if (Error error = check_value(path, to)) return error;
  const Layout& element = *vector.element;
  const std::size_t before = get_length(path, to.value);
  if (path.type->layout.borrowed) {
    own_elements(path, to, length);
  } else {
    rep_vector_resize(vector_field(vector, to.value), element.size, length);
  }
  const Path elements{.type = path.type, .vector = &vector, .layout = &element};
  for (to.index = before; to.index < length; ++to.index) {
    std::memcpy(writable_holder(elements, to), element.defaults.data(), element.size);
  }
  return {};
}

}  // namespace replicate::impl
