#include "client/shelf.h"

#include <algorithm>

#include "base/trim.h"

namespace replicate::impl {

void Shelf::apply(const Update& update) {
  if (update.form == Update::Form::Destroyed || update.form == Update::Form::OutOfView) return remove(update.slot);
  if (update.form == Update::Form::Full) {
    if (!holds(update.slot)) add(update);
    set_access(update.slot, update.access);
  }
  held_[update.slot].state = update.state;
}

std::vector<std::uint32_t> Shelf::slots() const {
  std::vector<std::uint32_t> slots;
  slots.reserve(by_id_.size());
  for (const auto& [id, slot] : by_id_) slots.push_back(slot);
  std::ranges::sort(slots);
  return slots;
}

void Shelf::add(const Update& update) {
  held_.add(update.slot).type_codec = update.type_codec;
  labels_.add(update.slot) = {update.id};
  enter(types_[update.type_codec->type->index].all, &Label::member, update.slot);
  by_id_[update.id] = update.slot;
}

void Shelf::set_access(std::uint32_t slot, FieldAccess access) {
  const bool was_owned = std::exchange(labels_[slot].access, access) == FieldAccess::Owner;
  std::vector<std::uint32_t>& owned = types_[held_[slot].type_codec->type->index].owned;
  if (access == FieldAccess::Owner && !was_owned) enter(owned, &Label::owned_member, slot);
  if (access != FieldAccess::Owner && was_owned) leave(owned, &Label::owned_member, slot);
}

void Shelf::remove(std::uint32_t slot) {
  set_access(slot, FieldAccess::Public);
  leave(types_[held_[slot].type_codec->type->index].all, &Label::member, slot);
  by_id_.erase(labels_[slot].id);
  trim_table(by_id_);
  held_[slot] = {};
  held_.remove(slot);
  labels_.remove(slot);
}

void Shelf::enter(std::vector<std::uint32_t>& members, std::uint32_t Label::*place, std::uint32_t slot) {
  labels_[slot].*place = static_cast<std::uint32_t>(members.size());
  members.push_back(slot);
}

void Shelf::leave(std::vector<std::uint32_t>& members, std::uint32_t Label::*place, std::uint32_t slot) {
  labels_[members.back()].*place = labels_[slot].*place;
  members[labels_[slot].*place] = members.back();
  members.pop_back();
  trim(members);
}

}  // namespace replicate::impl
