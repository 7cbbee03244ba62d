// A reverse index of the references between shown replicas: for each id, the replicas that refer to it. When an object
// appears or vanishes, PlayoutQueue uses the index to give those replicas a Rebound notice. It updates the index for
// each update that it shows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "codec/state/object_state.h"
#include "codec/value/operations.h"
#include "common/sort.h"

namespace replicate::impl {

class ReferenceIndex {
 public:
  // Records a change of the replica in this slot. `before` is empty if the replica is new, and `after` if it has gone.
  // The cost depends on how many references changed, and not on the length of the vectors that hold them.
  void update(std::uint32_t slot, const TypeCodec& type_codec, const ObjectState& before, const ObjectState& after);

  // Calls visit(slot) once for each replica that refers to `target`, in order of slot on every platform.
  template <class Visit>
  void for_each(rep_id target, Visit visit) const {
    const auto found = counts_.find(target);
    if (found == counts_.end()) return;
    boost::container::small_vector<std::uint32_t, 16> slots;
    for (const auto& [slot, count] : found->second) slots.push_back(slot);
    common::sort_by(slots);
    for (const std::uint32_t slot : slots) visit(slot);
  }

 private:
  // Each value points to an object's struct or to an element of a vector, and is null if there is none.
  void compare(std::uint32_t slot, const Variable& variable, const void* old_value, const void* new_value);
  void compare_elements(std::uint32_t slot, const Variable& vector, const void* old_value, const void* new_value);
  void add(rep_id target, std::uint32_t slot);
  void remove(rep_id target, std::uint32_t slot);

  // For each target, and then each slot, how many references that replica has to the target.
  boost::unordered_flat_map<rep_id, boost::unordered_flat_map<std::uint32_t, std::uint32_t>> counts_;
};

}  // namespace replicate::impl
