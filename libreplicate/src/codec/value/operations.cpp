#include "codec/value/operations.h"

#include "base/utf8.h"
#include "codec/value/fields.h"
#include "codec/value/value.h"

namespace replicate::impl {

const Operations& operations_of(const Variable& variable) {
  if (variable.coding == Coding::Collection) return collection_operations();
  if (variable.coding == Coding::DynamicString) return string_operations();
  return variable.borrowed ? list_operations() : vector_operations();
}

void copy_struct(const Layout& layout, const void* from, void* to) {
  std::memcpy(to, from, layout.size);
  for (const std::uint32_t index : layout.owning) {
    const Variable& variable = layout.variables[index];
    operations_of(variable).duplicate(address_of(variable, to));
  }
}

void share_struct(const Layout& layout, const void* from, void* to) {
  std::memcpy(to, from, layout.size);
  for (const std::uint32_t index : layout.owning) {
    const Variable& variable = layout.variables[index];
    operations_of(variable).share(address_of(variable, to));
  }
}

void release_struct(const Layout& layout, void* value) {
  for (const std::uint32_t index : layout.owning) {
    const Variable& variable = layout.variables[index];
    operations_of(variable).release(address_of(variable, value));
  }
}

bool same_variable(const Variable& variable, const void* a, const void* b) {
  a = address_of(variable, a);
  b = address_of(variable, b);
  return std::memcmp(a, b, variable.size) == 0 ||
         (variable.indirect() && operations_of(variable).equal(variable, a, b));
}

bool same_struct(const Layout& layout, const void* a, const void* b) {
  return std::ranges::all_of(layout.variables, [&](const Variable& variable) { return same_variable(variable, a, b); });
}

void round_struct(const Layout& layout, void* value, unsigned depth) {
  for (const Variable& variable : layout.variables) {
    if (!is_present(layout, variable, value)) {
      reset_variable(layout, variable, value);
    } else if (variable.indirect()) {
      operations_of(variable).round(variable, address_of(variable, value), depth);
    } else if (variable.borrowed) {
      store_string(variable, value, sent_text(variable, value));
    } else {
      round_variable(layout, variable, value);
    }
  }
}

void reset_variable(const Layout& layout, const Variable& variable, void* value) {
  void* at = address_of(variable, value);
  if (variable.indirect()) operations_of(variable).release(at);
  std::memcpy(at, &layout.defaults[variable.offset], variable.size);
  if (variable.indirect()) operations_of(variable).share(at);
}

void reset_absent(const Layout& layout, void* value) {
  for (const Variable& variable : layout.variables) {
    if (is_present(layout, variable, value) || same_variable(variable, value, layout.defaults.data())) continue;
    reset_variable(layout, variable, value);
  }
}

void collect_references(const Layout& layout, const void* value, std::vector<rep_id>& ids, unsigned depth) {
  for (const Variable& variable : sent_variables(layout, FieldAccess::Owner)) {
    if (!holds_references(variable) || !is_present(layout, variable, value)) continue;
    const void* at = address_of(variable, value);
    if (!variable.indirect()) {
      if (load<rep_id>(at) != 0) ids.push_back(load<rep_id>(at));
      continue;
    }
    const Operations& operations = operations_of(variable);
    operations.for_each_sent(variable, at, operations.sent_count(variable, at, depth), [&](const void* element) {
      collect_references(*variable.element, element, ids, depth + 1);
    });
  }
}

}  // namespace replicate::impl
