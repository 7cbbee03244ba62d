#include "client/replicas/reference_index.h"

#include "base/trim.h"

namespace replicate::impl {
namespace {

// Returns 0 if `value` is null.
rep_id reference_in(const Variable& variable, const void* value) {
  return value != nullptr ? load<rep_id>(offset_by(value, variable.offset)) : 0;
}

// Returns null if the vector has no such element.
const void* element_of(const VectorStorage* vector, std::size_t index) {
  return vector != nullptr && index < vector->size ? offset_by(vector->data, index * vector->element_size) : nullptr;
}

}  // namespace

void ReferenceIndex::update(std::uint32_t slot, const TypeCodec& type_codec, const ObjectState& before,
                            const ObjectState& after) {
  const void* old_value = before ? before.value() : nullptr;
  const void* new_value = after ? after.value() : nullptr;
  for (const std::uint32_t index : type_codec.references)
    compare(slot, *type_codec.variables[index].variable, old_value, new_value);
}

void ReferenceIndex::compare(std::uint32_t slot, const Variable& variable, const void* old_value,
                             const void* new_value) {
  if (variable.coding == Coding::Vector) return compare_elements(slot, variable, old_value, new_value);
  if (variable.coding != Coding::Reference) return;
  const rep_id old_target = reference_in(variable, old_value);
  const rep_id new_target = reference_in(variable, new_value);
  if (old_target == new_target) return;
  if (new_target != 0) add(new_target, slot);
  if (old_target != 0) remove(old_target, slot);
}

void ReferenceIndex::compare_elements(std::uint32_t slot, const Variable& vector, const void* old_value,
                                      const void* new_value) {
  const VectorStorage* old_vector = old_value != nullptr ? vector_of(vector, old_value) : nullptr;
  const VectorStorage* new_vector = new_value != nullptr ? vector_of(vector, new_value) : nullptr;
  for (const Range range : possible_differences(old_vector, new_vector)) {
    for (std::uint32_t i = range.first; i < range.end(); ++i) {
      for (const Variable& member : vector.element->variables) {
        compare(slot, member, element_of(old_vector, i), element_of(new_vector, i));
      }
    }
  }
}

void ReferenceIndex::add(rep_id target, std::uint32_t slot) { ++counts_[target][slot]; }

void ReferenceIndex::remove(rep_id target, std::uint32_t slot) {
  // The count may be missing, because a client that disconnects clears the index before its replicas vanish.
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
