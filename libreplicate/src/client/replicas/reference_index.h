#pragma once

#include <cstdint>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "codec/state/object_state.h"
#include "codec/value/vector.h"

namespace replicate::impl {

// For each id, the slots of the shown replicas that name it. These get a Rebound notice when it appears or vanishes.
class ReferenceIndex {
 public:
  // The replica in this slot has changed. An image is empty if it was not held before, or is not held now. The cost
  // follows the references that changed, and not the length of the vectors that hold them.
  void update(std::uint32_t slot, const TypeCodec& type_codec, const ObjectState& before, const ObjectState& after);

  template <class Visit>
  void for_each(rep_id target, Visit visit) const {
    const auto found = counts_.find(target);
    if (found == counts_.end()) return;
    for (const auto& [slot, count] : found->second) visit(slot);
  }

 private:
  // A value is a struct or an element, and null where there is none.
  void compare(std::uint32_t slot, const Variable& variable, const void* old_value, const void* new_value);
  void compare_elements(std::uint32_t slot, const Variable& vector, const void* old_value, const void* new_value);
  void add(rep_id target, std::uint32_t slot);
  void remove(rep_id target, std::uint32_t slot);

  // By target and then by slot: how many times that replica names it.
  boost::unordered_flat_map<rep_id, boost::unordered_flat_map<std::uint32_t, std::uint32_t>> counts_;
};

}  // namespace replicate::impl
