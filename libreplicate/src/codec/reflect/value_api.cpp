// The functions of replicate/c/value.h that need no JSON: rounding a struct, and making values and paths. A game may
// call them at any time.
#include <replicate/c/value.h>

#include "base/sized.h"
#include "codec/reflect/path.h"
#include "codec/reflect/value_handle.h"

struct rep_path : replicate::impl::Path {
  std::shared_ptr<const replicate::impl::Schema> schema;
};

namespace replicate::impl {
namespace {

const Path& checked(const rep_path* path) {
  if (path == nullptr) fatal("the path was never looked up, or is null");
  return *path;
}

Destination destination(void* value, std::size_t index, rep_value* owner) {
  return {value, index, owner != nullptr ? owner->owned.get() : nullptr};
}

}  // namespace
}  // namespace replicate::impl

using namespace replicate::impl;

void rep_round(const rep_schema* schema, rep_type type, void* value) noexcept {
  round_struct(type_in(schema, type).layout, value);
}

rep_value* rep_value_create(const rep_schema* schema, rep_type type) noexcept {
  const Type& found = type_in(schema, type);
  return new rep_value{schema->model, std::make_unique<OwnedValue>(found)};
}

void rep_value_destroy(rep_value* value) noexcept { delete value; }

void* rep_value_data(rep_value* value) noexcept { return value->owned->get(); }

const char* rep_enum_name(const rep_enum* enumeration, int64_t value) noexcept {
  if (enumeration == nullptr) fatal("an enum is null");
  return member_name(*reinterpret_cast<const Enum*>(enumeration), value);
}

rep_error* rep_path_create(const rep_schema* schema, rep_type type, rep_text name, rep_path** path) noexcept {
  Path found;
  Error error = find_path(type_in(schema, type), {name.data, name.size}, found);
  *path = error ? nullptr : new rep_path{found, schema->model};
  return release(std::move(error));
}

void rep_path_destroy(rep_path* path) noexcept { delete path; }

void rep_path_describe(const rep_path* path, rep_variable_info* info) noexcept {
  const Path& found = checked(path);
  rep_variable_info ours{};
  ours.size = sizeof(ours);
  rep_layout_variable(reinterpret_cast<const rep_layout*>(found.layout),
                      found.variable - found.layout->variables.data(), &ours);
  ours.field = static_cast<std::uint32_t>(found.outermost - found.type->fields.data());
  write_sized(info, ours);
}

double rep_path_get_number(const rep_path* path, const void* value, size_t index) noexcept {
  return get_number(checked(path), value, index);
}

int64_t rep_path_get_integer(const rep_path* path, const void* value, size_t index) noexcept {
  return get_integer(checked(path), value, index);
}

rep_text rep_path_get_text(const rep_path* path, const void* value, size_t index) noexcept {
  const std::string_view text = get_text(checked(path), value, index);
  return {text.empty() ? "" : text.data(), text.size()};
}

size_t rep_path_get_length(const rep_path* path, const void* value) noexcept {
  return get_length(checked(path), value);
}

rep_error* rep_path_set_number(const rep_path* path, void* value, size_t index, double number,
                               rep_value* owner) noexcept {
  return release(set_number(checked(path), destination(value, index, owner), number));
}

rep_error* rep_path_set_integer(const rep_path* path, void* value, size_t index, int64_t integer,
                                rep_value* owner) noexcept {
  return release(set_integer(checked(path), destination(value, index, owner), integer));
}

rep_error* rep_path_set_text(const rep_path* path, void* value, size_t index, rep_text text,
                             rep_value* owner) noexcept {
  return release(set_text(checked(path), destination(value, index, owner), {text.data, text.size}));
}

rep_error* rep_path_set_length(const rep_path* path, void* value, size_t length, rep_value* owner) noexcept {
  return release(set_length(checked(path), destination(value, 0, owner), length));
}

const rep_collection* rep_path_get_collection(const rep_path* path, const void* value, size_t index) noexcept {
  return get_collection(checked(path), value, index);
}

rep_error* rep_path_edit_collection(const rep_path* path, void* value, size_t index, rep_collection*** field) noexcept {
  *field = nullptr;
  return release(edit_collection(checked(path), destination(value, index, nullptr), *field));
}
