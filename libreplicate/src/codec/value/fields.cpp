#include "codec/value/fields.h"

#include "codec/value/operations.h"

namespace replicate::impl {

void for_each_variable(const Field& field, FunctionRef<void(std::uint32_t)> visit) {
  if (field.selector >= 0) visit(static_cast<std::uint32_t>(field.selector));
  for (const Field& member : field.members) for_each_variable(member, visit);
  for (std::uint32_t i = 0; !field.is_inline() && i < field.variable_count; ++i) visit(field.first_variable + i);
}

void store_string(const Variable& variable, void* value, std::string_view text) {
  std::uint8_t* at = address_of(variable, value);
  if (variable.borrowed) return store(at, rep_text{text.data(), text.size()});
  if (variable.coding == Coding::DynamicString) {
    return rep_string_assign(reinterpret_cast<rep_string**>(at), {text.data(), text.size()});
  }
  std::memset(at, 0, variable.size);
  store(at, static_cast<std::uint32_t>(text.size()));
  std::ranges::copy(text, at + sizeof(std::uint32_t));
}

bool has_value(TableView table, const Field& field) {
  if (field.shape.boxed) return collection_operations().count(address_of(table.variable(field), table.value)) != 0;
  if (field.selector < 0) return true;
  const std::uint8_t selected = *address_of(table.selector(field), table.value);
  return selected != 0 && (field.shape.optional || selected <= field.members.size());
}

const Field* chosen_member(TableView table, const Field& field) {
  return has_value(table, field) ? &field.members[*address_of(table.selector(field), table.value) - 1U] : nullptr;
}

TableView nested_table(TableView table, const Field& field) {
  if (!field.shape.boxed) return {*table.layout, field.members, table.value};
  const Variable& box = table.variable(field);
  if (!has_value(table, field)) return {*box.entry, box.element->defaults.data()};
  return {*box.entry, collection_operations().element(box, address_of(box, table.value), 0)};
}

void reset_field(TableRef table, const Field& field) {
  for_each_variable(
      field, [&](std::uint32_t index) { reset_variable(*table.layout, table.layout->variables[index], table.value); });
}

void set_present(TableRef table, const Field& field) {
  if (field.shape.optional) *address_of(table.selector(field), table.value) = 1;
}

void choose_member(TableRef table, const Field& field, const Field& member) {
  if (chosen_member(table, field) == &member) return;
  reset_field(table, field);
  *address_of(table.selector(field), table.value) = static_cast<std::uint8_t>(&member - field.members.data() + 1);
}

TableRef edit_table(TableRef table, const Field& field) {
  set_present(table, field);
  if (!field.shape.boxed) return {*table.layout, field.members, table.value};
  const Variable& box = table.variable(field);
  void* at = address_of(box, table.value);
  if (!has_value(table, field)) collection_operations().fill(box, at, 1, nullptr, [](void*) { return true; });
  return {*box.entry, collection_operations().edit(at, 0)};
}

}  // namespace replicate::impl
