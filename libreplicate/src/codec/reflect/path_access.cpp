// The getters and setters of path.h. A getter of the wrong type is a fatal error, but a setter returns an Error.
#include <limits>

#include <replicate/c/vector.h>

#include "base/finite.h"
#include "codec/reflect/name_errors.h"
#include "codec/reflect/path.h"
#include "codec/value/collection.h"
#include "codec/value/fields.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

using Step = Path::Step;

bool asks_about_box(const Path& path) { return path.selected != nullptr && path.selected->shape.boxed; }
bool is_number(const Path& path) {
  return asks_about_box(path) || (!path.variable->is_string() && !path.variable->indirect());
}
bool is_integer(const Path& path) { return is_number(path) && !is_real(path.variable->scalar); }
bool is_text(const Path& path) { return path.variable->is_string() || path.variable->enumeration != nullptr; }

Error is_no(const Path& path, std::string_view wanted) {
  const Variable& variable = *path.variable;
  const std::string_view other = variable.is_string()                ? "string"
                                 : variable.coding == Coding::Vector ? "vector"
                                                                     : "collection";
  return invalid(variable.path,
                 fmt::format("is no {}: its type is {}", wanted, is_number(path) ? name_of(variable.scalar) : other));
}

template <class T>
Error cannot_hold(const Variable& variable, T number) {
  return invalid(variable.path, fmt::format("cannot hold {}", number));
}

// Follows steps from the table's struct. Returns the struct or the element that they lead to, or null if there is none.
const void* follow(const Path& path, std::span<const Step> steps, const void* value, std::size_t index) {
  TableView table(*path.type, value);
  for (const Step& step : steps) {
    if (table.value == nullptr) break;
    if (step.kind == Step::Kind::Table) table = nested_table(table, *step.field);
    if (step.kind != Step::Kind::Elements) continue;
    const Variable& vector = table.variable(*step.field);
    const Operations& operations = operations_of(vector);
    const void* at = address_of(vector, table.value);
    table = {*vector.entry, index < operations.count(at) ? operations.element(vector, at, index) : nullptr};
  }
  return table.value;
}

// Returns the struct or the element that holds the path's variable, or null if there is none.
const void* holder(const Path& path, const void* value, std::size_t index) {
  return follow(path, path.steps, value, index);
}

Error check_value(const Path& path, Destination to) {
  if (to.value == nullptr) return invalid(path.variable->path, "cannot be set in a null value");
  const bool points = path.variable->borrowed || (path.vector != nullptr && path.vector->borrowed);
  if (points && (to.owner == nullptr || to.owner->get() != to.value)) {
    return invalid(path.variable->path, "is in a message, so setting it needs the rep_value that owns the message");
  }
  return {};
}

Error check_destination(const Path& path, Destination to) {
  if (Error error = check_value(path, to)) return error;
  if (!path.in_element()) return {};
  if (path.vector->keyed && path.variable == &path.vector->element->variables[path.vector->entry->key_variable()] &&
      path.steps.size() == path.steps_to_vector + 1) {
    return invalid(path.variable->path, "is a map's key, and so cannot be changed; erase the entry and add another");
  }
  if (holder(path, to.value, to.index) != nullptr) return {};
  return invalid(path.vector->path,
                 fmt::format("has no element {}: its length is {}", to.index, get_length(path, to.value)));
}

// The destination must be a message, and must have been checked.
Buffer& storage(Destination to, std::uint32_t field, std::size_t part) {
  if (to.owner == nullptr) fatal("a message's destination has no owner");
  return to.owner->storage(field, part);
}

// Copies a message's borrowed elements into its owner's memory, since they may lie in the caller's, and gives the
// vector this length.
std::uint8_t* own_elements(const Variable& vector, Destination to, std::size_t length) {
  const std::size_t stride = vector.element->size;
  const auto present = load<rep_list>(address_of(vector, to.value));
  Buffer& bytes = storage(to, vector.field, 0);
  if (present.data != bytes.data()) {
    bytes = Buffer(offset_by(present.data, 0), offset_by(present.data, std::min(present.size, length) * stride));
  }
  bytes.resize(length * stride);
  store(address_of(vector, to.value), rep_list{bytes.data(), length});
  return bytes.data();
}

void* edit_element(const Variable& vector, void* value, Destination to) {
  void* at = address_of(vector, value);
  if (!vector.borrowed) return operations_of(vector).edit(at, to.index);
  return own_elements(vector, to, operations_of(vector).count(at)) + to.index * vector.element->size;
}

// Does the same as `follow`, for writing. Whatever is absent on the way is made present. The destination must have been
// checked.
TableRef follow_to_write(const Path& path, std::span<const Step> steps, Destination to) {
  TableRef table(*path.type, to.value);
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::Table) {
      table = edit_table(table, *step.field);
    } else if (step.kind == Step::Kind::Member) {
      choose_member(table, *step.field, *step.member);
    } else if (step.kind == Step::Kind::Optional) {
      set_present(table, *step.field);
    } else {
      const Variable& vector = table.variable(*step.field);
      table = {*vector.entry, edit_element(vector, table.value, to)};
    }
  }
  return table;
}

void* writable_holder(const Path& path, Destination to) { return follow_to_write(path, path.steps, to).value; }

Error set_string(const Path& path, Destination to, std::string_view text) {
  const Variable& variable = *path.variable;
  if (Error error = check_length(variable, variable.path, text)) return error;
  if (!is_utf8(text)) return invalid(variable.path, "must be UTF-8");
  if (Error error = check_destination(path, to)) return error;
  // The text may be the very one that it replaces.
  Buffer copy(text.begin(), text.end());
  const std::string_view copied(reinterpret_cast<const char*>(copy.data()), copy.size());
  store_string(variable, writable_holder(path, to), copied);
  if (variable.borrowed) {
    Buffer& kept = path.in_element() ? storage(to, path.vector->field, to.index + 1) : storage(to, variable.field, 0);
    kept.swap(copy);
  }
  return {};
}

void set_selector(TableRef table, const Field& field, std::int64_t selected) {
  if (selected == 0) return reset_field(table, field);
  if (field.shape.form == Shape::Form::Union) {
    choose_member(table, field, field.members[static_cast<std::size_t>(selected) - 1]);
  } else if (field.shape.boxed) {
    edit_table(table, field);
  } else {
    set_present(table, field);
  }
}

void resize_collection(rep_collection** field, const Type& entry, std::size_t length) {
  while (rep_collection_size(*field) > length) rep_collection_erase(field, rep_collection_size(*field) - 1);
  while (rep_collection_size(*field) < length) insert_entry(field, entry, rep_collection_size(*field));
}

}  // namespace

const char* member_name(const Enum& enumeration, std::int64_t value) {
  const Enum::Member* member = find_member(enumeration, value);
  return member != nullptr ? member->name.c_str() : nullptr;
}

double get_number(const Path& path, const void* value, std::size_t index) {
  if (!is_number(path)) fatal(is_no(path, "number").message);
  if (asks_about_box(path)) return static_cast<double>(get_integer(path, value, index));
  const void* from = holder(path, value, index);
  return from != nullptr ? load_number(path.variable->scalar, offset_by(from, path.offset)) : 0;
}

std::int64_t get_integer(const Path& path, const void* value, std::size_t index) {
  if (!is_integer(path)) fatal(is_no(path, "integer").message);
  const void* from = holder(path, value, index);
  if (from == nullptr) return 0;
  if (asks_about_box(path)) return collection_at(offset_by(from, path.offset)) != nullptr ? 1 : 0;
  return load_integer(path.variable->scalar, offset_by(from, path.offset));
}

std::string_view get_text(const Path& path, const void* value, std::size_t index) {
  if (!is_text(path)) fatal(is_no(path, "string or enum").message);
  const void* from = holder(path, value, index);
  if (from == nullptr) return {};
  if (path.variable->is_string()) return load_string(*path.variable, from);
  const char* name = member_name(*path.variable->enumeration, get_integer(path, value, index));
  return name != nullptr ? name : "";
}

std::size_t get_length(const Path& path, const void* value) {
  if (path.vector == nullptr) fatal(is_no(path, "vector").message);
  const void* from = follow(path, std::span(path.steps).first(path.steps_to_vector), value, 0);
  return from != nullptr ? operations_of(*path.vector).count(address_of(*path.vector, from)) : 0;
}

const rep_collection* get_collection(const Path& path, const void* value, std::size_t index) {
  if (path.variable->coding != Coding::Collection) fatal(is_no(path, "collection").message);
  const void* from = holder(path, value, index);
  return from != nullptr ? collection_at(offset_by(from, path.offset)) : nullptr;
}

Error set_number(const Path& path, Destination to, double number) {
  const Variable& variable = *path.variable;
  if (!is_number(path)) return is_no(path, "number");
  if (is_integer(path)) {
    const bool wide = variable.scalar == Scalar::U64;
    const bool fits = wide ? number >= 0 && number < 0x1p64 : number >= -0x1p63 && number < 0x1p63;
    if (!fits || std::trunc(number) != number) return cannot_hold(variable, number);
    return set_integer(
        path, to,
        wide ? static_cast<std::int64_t>(static_cast<std::uint64_t>(number)) : static_cast<std::int64_t>(number));
  }
  const double largest =
      variable.scalar == Scalar::F32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (is_finite(number) ? std::abs(number) > largest : !is_allowed_real(variable, number)) {
    return cannot_hold(variable, number);
  }
  if (Error error = check_destination(path, to)) return error;
  store_real(variable.scalar, offset_by(writable_holder(path, to), path.offset), number);
  return {};
}

Error set_integer(const Path& path, Destination to, std::int64_t integer) {
  const Variable& variable = *path.variable;
  if (!is_integer(path)) return is_no(path, "integer");
  std::int64_t trial = 0;
  store_integer(variable.scalar, &trial, integer);
  const bool fits = variable.scalar == Scalar::Bool || asks_about_box(path)
                        ? integer == 0 || integer == 1
                        : load_integer(variable.scalar, &trial) == integer;
  if (!fits || (variable.enumeration != nullptr && !is_member(*variable.enumeration, integer)))
    return cannot_hold(variable, integer);
  if (Error error = check_destination(path, to)) return error;
  const TableRef table = follow_to_write(path, path.steps, to);
  if (path.selected != nullptr) {
    set_selector(table, *path.selected, integer);
  } else {
    store_integer(variable.scalar, offset_by(table.value, path.offset), integer);
  }
  return {};
}

Error set_text(const Path& path, Destination to, std::string_view text) {
  const Variable& variable = *path.variable;
  if (!is_text(path)) return is_no(path, "string or enum");
  if (variable.is_string()) return set_string(path, to, text);
  std::int64_t member = 0;
  if (Error error = read_enum(text, *variable.enumeration, variable.path, &member)) return error;
  return set_integer(path, to, load_integer(variable.scalar, &member));
}

Error set_length(const Path& path, Destination to, std::size_t length) {
  if (path.vector == nullptr) return is_no(path, "vector");
  const Variable& vector = *path.vector;
  if (Error error = check_count(vector, vector.path, length)) return error;
  if (Error error = check_value(path, to)) return error;
  const std::size_t before = get_length(path, to.value);
  if (vector.keyed && length > before) {
    return invalid(vector.path, "is a map, so each new entry needs a key; use rep_collection_emplace");
  }
  void* value = follow_to_write(path, std::span(path.steps).first(path.steps_to_vector), to).value;
  void* at = address_of(vector, value);
  const Layout& element = *vector.element;
  if (vector.coding == Coding::Collection) {
    resize_collection(collection_field(at), *vector.entry, length);
    return {};
  }
  if (vector.borrowed) {
    own_elements(vector, to, length);
  } else {
    rep_vector_resize(static_cast<rep_vector**>(at), element.size, length);
  }
  for (to.index = before; to.index < length; ++to.index) {
    std::memcpy(edit_element(vector, value, to), element.defaults.data(), element.size);
  }
  return {};
}

Error edit_collection(const Path& path, Destination to, rep_collection**& field) {
  if (path.variable->coding != Coding::Collection) return is_no(path, "collection");
  if (Error error = check_destination(path, to)) return error;
  field = collection_field(offset_by(writable_holder(path, to), path.offset));
  return {};
}

}  // namespace replicate::impl
