#include "client/replicas/reference_index.h"

#include "base/trim.h"

namespace replicate::impl {
namespace {

// Returns 0 if `value` is null.
rep_id reference_in(const Variable& variable, const void* value) {
  return value != nullptr ? load<rep_id>(offset_by(value, variable.offset)) : 0;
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
  if (!holds_references(variable)) return;
  if (variable.indirect()) return compare_elements(slot, variable, old_value, new_value);
  const rep_id old_target = reference_in(variable, old_value);
  const rep_id new_target = reference_in(variable, new_value);
  if (old_target == new_target) return;
  if (new_target != 0) add(new_target, slot);
  if (old_target != 0) remove(old_target, slot);
}

void ReferenceIndex::compare_elements(std::uint32_t slot, const Variable& vector, const void* old_value,
                                      const void* new_value) {
  const auto at = [&](const void* value) -> const void* {
    return value != nullptr ? offset_by(value, vector.offset) : static_cast<const void*>(&kEmptyVariable);
  };
  operations_of(vector).compare(vector, at(old_value), at(new_value),
                                [&](std::size_t, const void* before, const void* after) {
                                  for (const Variable& member : vector.element->variables)
                                    compare(slot, member, before, after);
                                });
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
