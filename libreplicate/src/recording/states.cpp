#include "recording/states.h"

#include "codec/value/fields.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

void assign_vector(const Variable& variable, const void* from, void* to) {
  const Operations& vectors = vector_operations();
  const std::size_t size = variable.element->size;
  rep_vector_resize(static_cast<rep_vector**>(to), size, vectors.count(from));
  for (std::size_t i = 0; i < vectors.count(from); ++i) {
    const void* element = vectors.element(variable, from, i);
    if (std::memcmp(element, vectors.element(variable, to, i), size) != 0)
      std::memcpy(vectors.edit(to, i), element, size);
  }
}

}  // namespace

void redact_struct(const Layout& layout, void* value, FieldAccess access) {
  if (access >= FieldAccess::Owner || !layout.type->contents.restricted) return;
  for (const Variable& variable : sent_variables(layout, FieldAccess::Owner)) {
    if (variable.access > access) {
      reset_variable(layout, variable, value);
    } else if (variable.entry != nullptr && variable.entry->contents.restricted) {
      const Operations& operations = operations_of(variable);
      void* at = address_of(variable, value);
      for (std::size_t i = 0; i < operations.count(at); ++i)
        redact_struct(*variable.element, operations.edit(at, i), access);
    }
  }
}

void assign_recorded(const Layout& layout, const void* from, void* to) {
  for (const Variable& variable : sent_variables(layout, FieldAccess::Owner)) {
    const void* source = address_of(variable, from);
    void* target = address_of(variable, to);
    if (variable.coding == Coding::Vector) {
      assign_vector(variable, source, target);
    } else if (std::memcmp(source, target, variable.size) != 0) {
      if (variable.indirect()) operations_of(variable).release(target);
      std::memcpy(target, source, variable.size);
      if (variable.indirect()) operations_of(variable).share(target);
    }
  }
}

}  // namespace replicate::impl
