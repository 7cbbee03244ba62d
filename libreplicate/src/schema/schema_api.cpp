// The C API for schemas, from replicate/c/schema.h: loading a binary schema, and describing a loaded one. The two
// functions that parse text are in text/text_api.cpp.
#include <replicate/c/schema.h>

#include <algorithm>

#include <fmt/core.h>

#include "base/sized.h"
#include "schema/api_helpers.h"
#include "schema/load_binary.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

static_assert(REP_KIND_VALUE == static_cast<int>(Kind::Value));
static_assert(REP_SEEN_BY_HOST == static_cast<int>(Audience::Host));
static_assert(REP_SCALAR_F64 == static_cast<int>(Scalar::F64));
static_assert(REP_CODING_COLLECTION == static_cast<int>(Coding::Collection));

const Schema& model_of(const rep_schema* schema) { return *required(schema, "the schema was never loaded, or").model; }
const Layout& model_of(const rep_layout* layout) {
  return required(reinterpret_cast<const Layout*>(layout), "a layout");
}
const Enum& model_of(const rep_enum* values) { return required(reinterpret_cast<const Enum*>(values), "an enum"); }
const rep_layout* handle_of(const Layout* layout) { return reinterpret_cast<const rep_layout*>(layout); }
const rep_enum* handle_of(const Enum* values) { return reinterpret_cast<const rep_enum*>(values); }

template <class T>
const T& checked_at(const std::vector<T>& items, std::size_t index, std::string_view what) {
  if (index >= items.size()) fatal(fmt::format("there is no {} {}: the count is {}", what, index, items.size()));
  return items[index];
}

template <class T>
void write_result(T* theirs, const T& ours) {
  write_sized(&required(theirs, "the struct for the result"), ours);
}

rep_type_info describe(const Type& type) {
  const auto field_of = [&](std::size_t index) {
    return static_cast<std::int32_t>(type.layout.variables[index].field);
  };
  rep_type_info info{};
  info.type = type.key;
  info.name = type.name.c_str();
  info.kind = static_cast<rep_kind>(type.kind);
  info.audience = static_cast<rep_seen_by>(type.audience);
  info.input = type.input != nullptr ? type.input->key : 0;
  info.refusal = handle_of(type.refusal);
  info.layout = handle_of(&type.layout);
  info.field_count = static_cast<std::uint32_t>(type.fields.size());
  info.position_field = type.position.empty() ? -1 : field_of(type.position.front());
  info.parent_field = type.parent < 0 ? -1 : field_of(type.parent);
  info.priority = type.priority;
  info.radius = type.radius;
  info.max_rate = type.max_rate;
  info.atomic = type.atomic;
  info.history = type.history;
  info.position_variables = type.position.data();
  info.position_variable_count = static_cast<std::uint32_t>(type.position.size());
  return info;
}

rep_seen_by audience_of(FieldAccess access) {
  return static_cast<rep_seen_by>(REP_SEEN_BY_EVERYONE + static_cast<int>(access));
}

rep_field_info describe(const Field& field) {
  rep_field_info info{};
  info.name = field.name.c_str();
  info.id = field.id;
  info.offset = field.offset;
  info.bytes = field.size;
  const std::uint32_t selectors = field.shape.optional && !field.is_inline() ? 1 : 0;
  info.first_variable = field.first_variable - selectors;
  info.variable_count = field.variable_count + selectors;
  info.audience = audience_of(field.access);
  info.notify = field.notify;
  return info;
}

// Whether the variable with this index is the box of one of the fields, at any depth.
bool is_box(const std::vector<Field>& fields, std::size_t index) {
  return std::ranges::any_of(fields, [&](const Field& field) {
    return field.shape.boxed ? field.first_variable == index : is_box(field.members, index);
  });
}

rep_variable_info describe(const Variable& variable) {
  rep_variable_info info{};
  info.path = variable.path.c_str();
  info.coding = static_cast<rep_coding>(variable.coding);
  info.scalar = static_cast<rep_scalar>(variable.scalar);
  info.field = variable.field;
  info.offset = variable.offset;
  info.bytes = variable.size;
  info.bits = variable.coding == Coding::Quaternion ? 2U + 3U * variable.bits : variable.bits;
  if (variable.coding == Coding::Integer) {
    info.lowest = variable.lowest;
    info.highest = static_cast<std::int64_t>(static_cast<std::uint64_t>(variable.lowest) + variable.span);
  }
  info.minimum = variable.minimum;
  info.maximum = variable.maximum;
  info.step = variable.step;
  info.max_length = variable.max_length;
  info.real_part = variable.real_part;
  info.target = variable.target;
  info.enumeration = handle_of(variable.enumeration);
  info.element = handle_of(variable.element);
  info.smooth = variable.smooth;
  info.predicted = variable.predicted;
  info.press = variable.press;
  info.entry_type = variable.entry != nullptr ? variable.entry->key : 0;
  info.key =
      variable.entry != nullptr && variable.keyed ? static_cast<std::int32_t>(variable.entry->key_variable()) : -1;
  info.selector = variable.selector;
  info.selected = variable.selected;
  info.audience = audience_of(variable.access);
  info.selects = variable.selects;
  info.borrowed = variable.borrowed;
  return info;
}

}  // namespace
}  // namespace replicate::impl

using namespace replicate::impl;

rep_error* rep_schema_from_binary(const void* data, size_t size, rep_schema** schema) noexcept {
  return return_schema(load_schema_binary({static_cast<const std::uint8_t*>(data), size}), schema);
}

rep_schema* rep_schema_copy(const rep_schema* schema) noexcept {
  return new rep_schema(required(schema, "the schema"));
}

void rep_schema_free(rep_schema* schema) noexcept { delete schema; }

uint64_t rep_schema_fingerprint(const rep_schema* schema) noexcept { return model_of(schema).fingerprint; }

size_t rep_schema_type_count(const rep_schema* schema) noexcept { return model_of(schema).types.size(); }

rep_type rep_schema_type_at(const rep_schema* schema, size_t index) noexcept {
  return checked_at(model_of(schema).types, index, "type")->key;
}

rep_type rep_schema_find_type(const rep_schema* schema, rep_text name) noexcept {
  const std::string_view wanted(name.data, name.size);
  const Type* exact = model_of(schema).find(key_of(wanted));
  if (exact != nullptr && exact->name == wanted) return exact->key;
  rep_type found = 0;
  int matches = 0;
  for (const auto& type : model_of(schema).types) {
    if (last_part(type->name) != wanted) continue;
    found = type->key;
    ++matches;
  }
  return matches == 1 ? found : 0;
}

rep_type rep_schema_hello(const rep_schema* schema) noexcept {
  const Type* hello = model_of(schema).hello;
  return hello != nullptr ? hello->key : 0;
}

bool rep_schema_type(const rep_schema* schema, rep_type type, rep_type_info* info) noexcept {
  const Type* found = model_of(schema).find_table(type);
  if (found != nullptr) write_result(info, describe(*found));
  return found != nullptr;
}

void rep_schema_field(const rep_schema* schema, rep_type type, size_t index, rep_field_info* info) noexcept {
  const Type* found = model_of(schema).find_table(type);
  if (found == nullptr) fatal(fmt::format("the schema has no type {:#010x}", type));
  write_result(info, describe(checked_at(found->fields, index, "field")));
}

void rep_layout_describe(const rep_layout* layout, rep_layout_info* info) noexcept {
  const Layout& model = model_of(layout);
  write_result(info, {.size = 0,
                      .bytes = model.size,
                      .alignment = model.alignment,
                      .variable_count = static_cast<std::uint32_t>(model.variables.size()),
                      .defaults = model.defaults.data(),
                      .borrowed = model.borrowed});
}

void rep_layout_variable(const rep_layout* layout, size_t index, rep_variable_info* info) noexcept {
  const Layout& model = model_of(layout);
  rep_variable_info ours = describe(checked_at(model.variables, index, "variable"));
  ours.boxed = ours.coding == REP_CODING_COLLECTION && ours.max_length == 1 && is_box(model.type->fields, index);
  write_result(info, ours);
}

void rep_enum_describe(const rep_enum* enumeration, rep_enum_info* info) noexcept {
  const Enum& model = model_of(enumeration);
  write_result(info, {.size = 0,
                      .name = model.name.c_str(),
                      .scalar = static_cast<rep_scalar>(model.scalar),
                      .member_count = static_cast<std::uint32_t>(model.members.size()),
                      .flags = model.flags});
}

const char* rep_enum_member(const rep_enum* enumeration, size_t index, int64_t* value) noexcept {
  const Enum::Member& member = checked_at(model_of(enumeration).members, index, "enum member");
  if (value != nullptr) *value = member.value;
  return member.name.c_str();
}
