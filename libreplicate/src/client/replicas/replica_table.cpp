#include "client/replicas/replica_table.h"

#include <algorithm>

#include "base/trim.h"
#include "common/sort.h"

namespace replicate::impl {

void ReplicaTable::apply(const Update& update) {
  if (update.form == Update::Form::Destroyed || update.form == Update::Form::OutOfView) return remove(update.slot);
  if (update.form == Update::Form::Full) {
    if (!holds(update.slot)) add(update);
    set_access(update.slot, update.access);
  }
  held_[update.slot].state = update.state;
}

std::vector<std::uint32_t> ReplicaTable::slots() const {
  std::vector<std::uint32_t> slots;
  slots.reserve(by_id_.size());
  for (const auto& [id, slot] : by_id_) slots.push_back(slot);
  common::sort_by(slots);
  return slots;
}

void ReplicaTable::add(const Update& update) {
  held_.add(update.slot).type_codec = update.type_codec;
  infos_.add(update.slot) = {update.id};
  add_to_list(types_[update.type_codec->type->index].all, &SlotInfo::list_index, update.slot);
  by_id_[update.id] = update.slot;
}

void ReplicaTable::set_access(std::uint32_t slot, FieldAccess access) {
  const bool was_owned = std::exchange(infos_[slot].access, access) == FieldAccess::Owner;
  std::vector<std::uint32_t>& owned = types_[held_[slot].type_codec->type->index].owned;
  if (access == FieldAccess::Owner && !was_owned) add_to_list(owned, &SlotInfo::owned_index, slot);
  if (access != FieldAccess::Owner && was_owned) remove_from_list(owned, &SlotInfo::owned_index, slot);
}

void ReplicaTable::remove(std::uint32_t slot) {
  set_access(slot, FieldAccess::Public);
  remove_from_list(types_[held_[slot].type_codec->type->index].all, &SlotInfo::list_index, slot);
  by_id_.erase(infos_[slot].id);
  trim_table(by_id_);
  held_[slot] = {};
  held_.remove(slot);
  infos_[slot] = {};
  infos_.remove(slot);
}

void ReplicaTable::add_to_list(std::vector<std::uint32_t>& list, std::uint32_t SlotInfo::*place, std::uint32_t slot) {
  infos_[slot].*place = static_cast<std::uint32_t>(list.size());
  list.push_back(slot);
}

void ReplicaTable::remove_from_list(std::vector<std::uint32_t>& list, std::uint32_t SlotInfo::*place,
                                    std::uint32_t slot) {
  infos_[list.back()].*place = infos_[slot].*place;
  list[infos_[slot].*place] = list.back();
  list.pop_back();
  trim(list);
}

}  // namespace replicate::impl
