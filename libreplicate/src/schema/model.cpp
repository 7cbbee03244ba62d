#include "schema/model.h"

#include <algorithm>

namespace replicate::impl {

std::string_view load_string(const Variable& variable, const void* value) {
  const std::uint8_t* at = offset_by(value, variable.offset);
  if (variable.borrowed) return {load<rep_text>(at).data, load<rep_text>(at).size};
  if (variable.coding == Coding::DynamicString) {
    const auto* string = static_cast<const rep_string*>(load<const void*>(at));
    return string != nullptr ? std::string_view(string->data, string->size) : "";
  }
  const std::uint32_t size = std::min(load<std::uint32_t>(at), variable.max_length);
  return {reinterpret_cast<const char*>(at + sizeof(size)), size};
}

const Type* Schema::find(rep_type key) const {
  const auto found = std::ranges::lower_bound(by_key, key, {}, &Type::key);
  return found != by_key.end() && (*found)->key == key ? *found : nullptr;
}

const Type* Schema::find_table(rep_type key) const {
  if (const Type* type = find(key)) return type;
  for (const auto* list : {&values, &bare_types}) {
    const auto found = std::ranges::find(*list, key, &Type::key);
    if (found != list->end() && key != 0) return found->get();
  }
  return nullptr;
}

}  // namespace replicate::impl
