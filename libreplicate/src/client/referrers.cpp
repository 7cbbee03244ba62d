#include "client/referrers.h"

#include "base/trim.h"

namespace replicate::impl {
namespace {

// 0 if there is no struct.
rep_id reference_in(const Variable& variable, const void* value) {
  return value != nullptr ? load<rep_id>(offset_by(value, variable.offset)) : 0;
}

// Null beyond the end.
const void* element_of(const VectorStorage* vector, std::size_t index) {
  return vector != nullptr && index < vector->size ? offset_by(vector->data, index * vector->element_size) : nullptr;
}

}  // namespace

void Referrers::update(std::uint32_t slot, const Plan& plan, const Image& before, const Image& after) {
  const auto compare = [&](const Variable& variable, const void* old_value, const void* new_value) {
    if (variable.coding != Coding::Reference) return;
    const rep_id old_target = reference_in(variable, old_value);
    const rep_id new_target = reference_in(variable, new_value);
    if (old_target == new_target) return;
    if (new_target != 0) add(new_target, slot);
    if (old_target != 0) remove(old_target, slot);
  };
  for (const std::uint32_t index : plan.references) {
    const Variable& variable = *plan.variables[index].variable;
    if (variable.coding != Coding::Vector) {
      compare(variable, before ? before.value() : nullptr, after ? after.value() : nullptr);
      continue;
    }
    const VectorStorage* old_vector = before ? vector_of(variable, before.value()) : nullptr;
    const VectorStorage* new_vector = after ? vector_of(variable, after.value()) : nullptr;
    for (const Range range : possible_differences(old_vector, new_vector)) {
      for (std::uint32_t i = range.first; i < range.end(); ++i) {
        for (const Variable& member : variable.element->variables) {
          compare(member, element_of(old_vector, i), element_of(new_vector, i));
        }
      }
    }
  }
}

void Referrers::add(rep_id target, std::uint32_t slot) { ++counts_[target][slot]; }

void Referrers::remove(rep_id target, std::uint32_t slot) {
  // A client that disconnects forgets all counts before its replicas vanish.
  const auto slots = counts_.find(target);
  if (slots == counts_.end()) return;
  const auto count = slots->second.find(slot);
  if (count == slots->second.end() || --count->second != 0) return;
  slots->second.erase(count);
  if (!slots->second.empty()) return trim_table(slots->second);
  counts_.erase(slots);
  trim_table(counts_);
}

}  // namespace replicate::impl
