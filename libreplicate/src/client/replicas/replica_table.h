// The replicas of one timeline. Updates find a replica by its slot, and the game finds it by its id or loops over a
// type. A client has two tables: Replicas::latest is updated as packets arrive, and the one in PlayoutQueue gets the
// same updates later, when their ticks are shown.
#pragma once

#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "codec/state/state_reader.h"

namespace replicate::impl {

// What `find` returns for an id that is not in the table.
constexpr std::uint32_t kNotHeld = UINT32_MAX;

class ReplicaTable {
 public:
  struct SlotInfo {
    rep_id id = 0;
    FieldAccess access = FieldAccess::Public;
    std::uint32_t list_index = 0;   // The slot's position in its type's list `all`.
    std::uint32_t owned_index = 0;  // Its position in the list `owned`, if the client owns the object.
    // For the owner, the state with its remainders, if there are any. The next delta builds on the state without them.
    ObjectState exact = {};
    std::vector<std::int16_t> remainders = {};  // They last until an update gives others, or is full.
  };

  explicit ReplicaTable(std::size_t types) : types_(types) {}

  // Adds, changes or removes a replica. Only a full update may name an empty slot.
  void apply(const Update& update);

  void set_exact(std::uint32_t slot, ObjectState exact) { infos_[slot].exact = std::move(exact); }
  std::vector<std::int16_t>& remainders(std::uint32_t slot) { return infos_[slot].remainders; }
  // The state that the game is given. It is empty for a client that reads in place.
  const ObjectState& state(std::uint32_t slot) const {
    return infos_[slot].exact ? infos_[slot].exact : held_[slot].state;
  }

  // Returns the object's slot, or kNotHeld.
  std::uint32_t find(rep_id id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : kNotHeld;
  }
  bool holds(std::uint32_t slot) const { return state_in(held_, slot).type_codec != nullptr; }
  const SlotStates& held() const { return held_; }
  const SlotInfo& info(std::uint32_t slot) const { return infos_[slot]; }
  // The slots of one type's replicas, in no order.
  const std::vector<std::uint32_t>& slots_of(std::size_t type, bool owned_only) const {
    return owned_only ? types_[type].owned : types_[type].all;
  }
  // Every slot in use, in rising order.
  std::vector<std::uint32_t> slots() const;
  std::size_t count() const { return by_id_.size(); }

 private:
  struct TypeLists {
    std::vector<std::uint32_t> all;
    std::vector<std::uint32_t> owned;
  };

  void add(const Update& update);
  void set_access(std::uint32_t slot, FieldAccess access);
  void add_to_list(std::vector<std::uint32_t>& list, std::uint32_t SlotInfo::*place, std::uint32_t slot);
  // Fills the gap with the list's last slot. `place` is the member that holds each slot's position in this list.
  void remove_from_list(std::vector<std::uint32_t>& list, std::uint32_t SlotInfo::*place, std::uint32_t slot);
  void remove(std::uint32_t slot);

  SlotStates held_;
  PagedArray<SlotInfo, kSlotsInPage> infos_;
  std::vector<TypeLists> types_;
  boost::unordered_flat_map<rep_id, std::uint32_t> by_id_;
};

}  // namespace replicate::impl
