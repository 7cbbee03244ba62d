#include "host/view.h"

namespace replicate::impl {

SlotIndex View::add(Index object, rep_id id, Stamp now) {
  if (free_.empty()) {
    if (size() == kMaxSlots) return kNoSlot;
    free_.push_back(size());
    slots_.emplace_back();
    details_.emplace_back();
    for (auto* floats : {&priorities_, &weights_}) floats->resize(round_up(size(), 64));
    waiting_since_.resize(weights_.size());
    awake_.reserve(size());
  }
  const SlotIndex slot = free_.back();
  free_.pop_back();
  slots_[slot].object = object;
  details_[slot].id = id;
  details_[slot].entered = now;
  priorities_[slot] = 1;
  waiting_since_[slot] = now - 1;
  by_id_.emplace(id, slot);
  ++relevant_;
  wake(slot);
  return slot;
}

void View::remove(SlotIndex slot, bool destroyed) {
  Slot& state = slots_[slot];
  set_sight(slot, Sight::Public);
  restart(slot);
  state.set(Slot::kLeaving);
  state.set(Slot::kDestroyed, destroyed);
  state.set(Slot::kLimited | Slot::kPredicted | Slot::kLarge, false);
  --relevant_;
  if (!state.has(Slot::kEverSent)) release(slot);
}

void View::restart(SlotIndex slot) {
  Slot& state = slots_[slot];
  ++state.epoch;
  state.sent = state.confirmed = 0;
  wake(slot);
}

void View::set_sight(SlotIndex slot, Sight sight) {
  Slot& state = slots_[slot];
  if (state.sight() == sight) return;
  if (state.sight() == Sight::Owner) {
    details_[owned_.back()].owned_at = details_[slot].owned_at;
    owned_[details_[slot].owned_at] = owned_.back();
    owned_.pop_back();
  } else if (sight == Sight::Owner) {
    details_[slot].owned_at = static_cast<std::uint32_t>(owned_.size());
    owned_.push_back(slot);
  }
  state.set(Slot::kTeam | Slot::kOwner, false);
  state.set(static_cast<std::uint16_t>(sight));
  restart(slot);
}

void View::set_group(SlotIndex slot, std::uint32_t group) {
  std::uint32_t& present = details_[slot].group;
  if (present == group) return;
  if (present != 0) {
    std::vector<SlotIndex>& slots = group_of(slot).slots;
    slots.erase(std::ranges::lower_bound(slots, slot));
    if (slots.empty()) groups_.erase(present);
  }
  present = group;
  slots_[slot].set(Slot::kGrouped, group != 0);
  if (group == 0) return;
  std::vector<SlotIndex>& slots = group_of(slot).slots;
  slots.insert(std::ranges::lower_bound(slots, slot), slot);
}

void View::mark_sent(std::span<const Entry> entries, Stamp now, SentUpdate* sent, SentCounts& counts) {
  Slot* const slots = slots_.data();
  for (const Entry& entry : entries) {
    SentUpdate& update = *sent++ = {entry.slot, entry.base};
    Slot& state = slots[update.slot];
    state.sent = now;
    if (state.has(Slot::kLimited)) [[unlikely]]
      details_[update.slot].last_sent = now;
    if (update.base != 0) [[likely]]
      continue;
    state.set(Slot::kEverSent);
    details_[update.slot].opened = now;
    update.base = (state.has(Slot::kLeaving) ? SentUpdate::kRemoval : SentUpdate::kFull) | state.epoch;
    ++(state.has(Slot::kLeaving) ? counts.removals : counts.full);
  }
}

void View::mark_delivered(std::span<const SentUpdate> updates, Stamp tick) {
  Slot* const slots = slots_.data();
  for (const SentUpdate& update : updates) {
    Slot& state = slots[update.slot];
    if (update.base > state.confirmed) [[unlikely]] {
      if (update.base < SentUpdate::kFull || !open_or_close(update)) continue;
    }
    if (tick > state.confirmed) [[likely]]
      state.confirmed = tick;
    // The loss of an earlier packet may have set it back, and no update may build on less than is confirmed.
    if (state.sent < tick) [[unlikely]]
      state.sent = state.confirmed;
  }
}

void View::mark_lost(std::span<const SentUpdate> updates) {
  for (const SentUpdate& update : updates) {
    Slot& state = slots_[update.slot];
    // With nothing confirmed, a delta is of an earlier epoch or follows a full update that was lost too.
    if (update.base >= SentUpdate::kFull ? !is_of_this_epoch(update) : state.confirmed == 0) continue;
    state.sent = std::min(state.sent, state.confirmed);
    wake(update.slot);
  }
}

bool View::is_current(const Store& store) const {
  return std::ranges::all_of(slots_, [&](const Slot& slot) {
    if (slot.object == kNoIndex) return true;
    if (slot.has(Slot::kLeaving) || slot.confirmed == 0) return false;
    return slot.confirmed >= store.record(slot.object).head().changed[static_cast<std::size_t>(slot.sight())];
  });
}

// A full update or a removal was delivered. True if that confirms the slot.
bool View::open_or_close(SentUpdate update) {
  Slot& state = slots_[update.slot];
  if (update.base < SentUpdate::kRemoval) {
    state.set(Slot::kKnown);
    return is_of_this_epoch(update);
  }
  // A transfer that repeats the removal would, on arriving, remove whatever had the slot by then.
  if (is_of_this_epoch(update) && !state.has(Slot::kHeld)) release(update.slot);
  return false;
}

void View::release(SlotIndex slot) {
  Slot& state = slots_[slot];
  if (!state.has(Slot::kDestroyed)) released_.push_back(state.object);
  set_group(slot, 0);
  by_id_.erase(details_[slot].id);
  details_[slot] = {};
  state = {.epoch = static_cast<std::uint16_t>(state.epoch + 1)};
  sleep(slot);
  free_.push_back(slot);
}

}  // namespace replicate::impl
