#include "host/replication/view.h"

namespace replicate::impl {
namespace {

// Returns Slot::held once the client has a sample that is so many ticks later than its newest.
constexpr std::uint16_t with_later_sample(std::uint16_t held, Stamp ticks, std::uint16_t first_sample) {
  return static_cast<std::uint16_t>(std::uint32_t{held} << std::min(ticks, kMostSpan + 1) | first_sample);
}

// Handles the usual delivery, which simply confirms the tick. Returns false, and does nothing, for any other.
inline bool confirm(Slot& state, Stamp base, Stamp tick, std::uint16_t first_sample) {
  if (base > state.confirmed || state.has(Slot::kUnevenSamples) || tick <= state.confirmed) [[unlikely]]
    return false;
  state.held = with_later_sample(state.held, tick - state.confirmed, first_sample);
  state.confirmed = tick;
  // The loss of an earlier packet may have set `sent` back, and it must never be below `confirmed`.
  if (state.sent < tick) [[unlikely]]
    state.sent = tick;
  return true;
}

}  // namespace

void View::resize(std::size_t count) {
  slots_.resize(count);
  if (watcher_at_.size() > count) watcher_at_.resize(count);
  epochs_.resize(count);
  priorities_.resize(count);
  if (contested_) resize_accumulated(count);
  for (SparseBitSet* slots : {&awake_, &postponed_}) slots->resize(count);
  for (BitSet* slots : {&woken_, &preferred_}) slots->resize(count);
}

void View::resize_accumulated(std::size_t count) {
  weights_.resize(round_up(count, 64));
  waiting_since_.resize(weights_.size());
}

void View::trim(SlotIndex named) {
  if (!contested_) forget_accumulated();
  trim_scratch(released_, weights_, waiting_since_);
  if (slots_.size() <= 2 * std::size_t{size()}) return;
  resize(std::max(size(), named));
  trim_scratch(slots_, watcher_at_, epochs_, priorities_, weights_, waiting_since_);
}

SlotIndex View::add(Index object, rep_id id, Stamp now) {
  if (size() == kMaxSlots && !indices_.has_free()) return kNoSlot;
  const SlotIndex slot = indices_.take();
  if (slot == slots_.size()) resize(slot + 1);
  slots_[slot].object = object;
  details_.add(slot) = {.id = id};
  details_[slot].entered = now;
  priorities_[slot] = 1;
  if (contested_) waiting_since_[slot] = now - 1;
  by_id_.emplace(id, slot);
  ++relevant_;
  wake(slot);
  return slot;
}

void View::remove(SlotIndex slot, bool destroyed, Stamp now) {
  Slot& state = slots_[slot];
  set_predicted(slot, false);
  set_access(slot, FieldAccess::Public);
  restart(slot);
  state.set(Slot::kLeaving);
  state.set(Slot::kDestroyed, destroyed);
  state.set(Slot::kRateLimited | Slot::kRequired | Slot::kLarge, false);
  details_[slot].left = now;
  --relevant_;
  if (!state.has(Slot::kEverSent)) release(slot);
}

void View::restart(SlotIndex slot) {
  if (!remainders_.empty() && remainders_.erase(slot) != 0) trim_table(remainders_);
  Slot& state = slots_[slot];
  ++epochs_[slot];
  if (state.has(Slot::kInTransfer)) restarted_lanes_.push_back(details_[slot].lane);
  state.sent = state.confirmed = state.held = 0;
  state.set(Slot::kUnevenSamples, false);
  wake(slot);
}

void View::set_access(SlotIndex slot, FieldAccess access) {
  Slot& state = slots_[slot];
  if (state.access() == access) return;
  state.set(Slot::kTeam | Slot::kOwner, false);
  state.set(static_cast<std::uint16_t>(access));
  update_preferred(slot);
  restart(slot);
}

void View::set_predicted(SlotIndex slot, bool predicted) {
  if (slots_[slot].has(Slot::kPredicted) == predicted) return;
  slots_[slot].set(Slot::kPredicted, predicted);
  update_preferred(slot);
  wake(slot);
}

void View::update_preferred(SlotIndex slot) {
  if (slots_[slot].has(Slot::kOwner | Slot::kPredicted)) {
    preferred_.set(slot);
  } else {
    preferred_.reset(slot);
  }
}

std::vector<std::int16_t> View::unconfirmed_remainders(SlotIndex slot, std::vector<std::int16_t> present, Stamp now) {
  if (present.empty() && !remainders_.contains(slot)) return {};
  if (present.empty()) present.push_back(0);
  auto& [latest, since] = remainders_[slot];
  if (std::exchange(latest, present) != present) since = now;
  return slots_[slot].confirmed < since ? present : std::vector<std::int16_t>();
}

void View::require(SlotIndex slot, Stamp now) {
  slots_[slot].set(Slot::kRequired);
  details_[slot].required = now;
  wake(slot);
}

// Waking takes more than a bit when the budget is contested or the view has groups.
void View::wake_by_slow_path(SlotIndex slot) {
  if (awake_.test(slot)) return;
  if (postponed_count_ != 0) reinstate(slot);
  awake_.set(slot);
  if (contested_) woken_.set(slot);
  if (slots_[slot].has(Slot::kGrouped)) list_in_group(slot);
}

// Until now everything that was due has been sent, so every awake slot has waited one tick. One that was not in the
// last send was asleep then.
void View::begin_contest(Stamp now, Stamp last_send) {
  contested_ = true;
  resize_accumulated(slots_.size());
  awake_.for_each([&](SlotIndex slot) {
    waiting_since_[slot] = now - 1;
    if (slots_[slot].sent == 0 || slots_[slot].sent < last_send) woken_.set(slot);
  });
}

void View::end_contest() {
  forget_woken();
  postponed_.for_each([&](SlotIndex slot) { reinstate(slot); });
  contested_ = false;
}

void View::forget_woken() {
  for_each_bit(awake_.summary(), [&](std::uint32_t i) { woken_.words()[i] = 0; });
}

void View::postpone(SlotIndex slot) {
  sleep(slot);
  postponed_.set(slot);
  ++postponed_count_;
}

void View::reinstate(SlotIndex slot) {
  if (!postponed_.test(slot)) return;
  postponed_.reset(slot);
  --postponed_count_;
  awake_.set(slot);
}

void View::sleep_in_group(SlotIndex slot) {
  sleep(slot);
  unlist_from_group(slot);
}

void View::list_in_group(SlotIndex slot) {
  if (details_[slot].listed_at != kNoSlot) return;
  std::vector<SlotIndex>& unconfirmed = group_of(slot).unconfirmed;
  details_[slot].listed_at = static_cast<SlotIndex>(unconfirmed.size());
  unconfirmed.push_back(slot);
}

void View::unlist_from_group(SlotIndex slot) {
  if (details_[slot].listed_at == kNoSlot) return;
  std::vector<SlotIndex>& unconfirmed = group_of(slot).unconfirmed;
  details_[unconfirmed.back()].listed_at = details_[slot].listed_at;
  unconfirmed[std::exchange(details_[slot].listed_at, kNoSlot)] = unconfirmed.back();
  unconfirmed.pop_back();
  if (!unconfirmed.empty()) return impl::trim(unconfirmed);
  groups_.erase(details_[slot].group);
  trim_table(groups_);
}

SlotGroup* View::find_group(SlotIndex slot) {
  const auto found = in_use(slot) ? groups_.find(details_[slot].group) : groups_.end();
  return found != groups_.end() ? &found->second : nullptr;
}

void View::sort(SlotGroup& group) {
  if (std::ranges::is_sorted(group.unconfirmed)) return;
  std::ranges::sort(group.unconfirmed);
  for (SlotIndex i = 0; i < group.unconfirmed.size(); ++i) details_[group.unconfirmed[i]].listed_at = i;
}

void View::set_group(SlotIndex slot, std::uint32_t group) {
  std::uint32_t& present = details_[slot].group;
  if (present == group) return;
  unlist_from_group(slot);
  if (present != 0) --grouped_count_;
  present = group;
  slots_[slot].set(Slot::kGrouped, group != 0);
  if (group == 0) return;
  ++grouped_count_;
  list_in_group(slot);
  wake(slot);
}

void View::mark_sent(std::span<const ScheduledUpdate> scheduled, Stamp now, SentUpdate* sent, SentCounts& counts) {
  Slot* const slots = slots_.data();
  for (const ScheduledUpdate& each : scheduled) {
    SentUpdate& update = *sent++ = {each.slot, each.encoded.complete ? SentUpdate::kComplete : each.base};
    Slot& state = slots[update.slot];
    state.sent = now;
    if (state.has(Slot::kRateLimited)) [[unlikely]]
      details_[update.slot].last_sent = now;
    if (update.base != 0 || state.confirmed != 0) [[likely]]
      continue;
    state.set(Slot::kEverSent);
    details_[update.slot].full_sent = now;
    update.base = (state.has(Slot::kLeaving) ? SentUpdate::kRemoval : SentUpdate::kFull) | epochs_[update.slot];
    ++(state.has(Slot::kLeaving) ? counts.removals : counts.full);
  }
}

// The client has the packet of this tick. A delta confirms the tick only if the client also has the state that the
// delta builds on, which it does not if an earlier packet was lost.
void View::mark_delivered(std::span<const SentUpdate> updates, Stamp tick) {
  Slot* const slots = slots_.data();
  const std::uint16_t first_sample = first_sample_;
  for (const SentUpdate& update : updates) {
    if (!confirm(slots[update.slot], update.base, tick, first_sample)) deliver_by_slow_path(update, tick);
  }
}

void View::mark_delivered(SlotWord steady, Stamp tick) {
  steady.for_each([this, slots = slots_.data(), tick](SlotIndex slot) {
    if (!confirm(slots[slot], SentUpdate::kComplete, tick, 1))
      deliver_by_slow_path({slot, SentUpdate::kComplete}, tick);
  });
}

void View::deliver_by_slow_path(SentUpdate update, Stamp tick) {
  Slot& state = slots_[update.slot];
  if (update.base >= SentUpdate::kFull) {
    if (!confirm_full_or_removal(update)) return;
    state.held = first_sample_;
    state.set(Slot::kUnevenSamples, false);
  } else {
    // The client has used a partial delta after all if it got the packet whose fate is unknown.
    if (update.base > state.confirmed && state.has(Slot::kUnevenSamples)) details_[update.slot].doubted = tick;
    if (update.base > state.confirmed || tick <= state.confirmed) return;
    state.held = with_later_sample(state.held, tick - state.confirmed, first_sample_);
    if (details_[update.slot].doubted + kMostSpan < tick) state.set(Slot::kUnevenSamples, false);
  }
  state.confirmed = std::max(state.confirmed, tick);
  state.sent = std::max(state.sent, state.confirmed);
}

// A slot with nothing confirmed needs no care, because the client looks no further back than its next full update.
void View::doubt_samples(std::span<const SentUpdate> updates, Stamp tick) {
  for (const SentUpdate& update : updates) {
    if (first_sample_ == 0 || slots_[update.slot].confirmed == 0) continue;
    slots_[update.slot].set(Slot::kUnevenSamples);
    details_[update.slot].doubted = tick;
  }
}

// Nothing is predicted until a sample later than the doubted one is known to have arrived. After that, the newest is
// used alone for as long as the client might take the doubted one for a velocity.
HeldSamples View::held_samples(SlotIndex slot) const {
  const Slot& state = slots_[slot];
  if (!state.has(Slot::kUnevenSamples)) return {state.confirmed, state.held};
  return {state.confirmed, static_cast<std::uint16_t>(details_[slot].doubted < state.confirmed ? 1 : 0)};
}

// Sets each slot back to what the client has confirmed, so that its next update covers everything since then.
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
    return slot.confirmed >= store.record(slot.object).head().changed[static_cast<std::size_t>(slot.access())];
  });
}

// Handles the delivery of a full update or a removal. Returns true for a full update of the present epoch, which
// confirms the slot.
bool View::confirm_full_or_removal(SentUpdate update) {
  Slot& state = slots_[update.slot];
  if (update.base < SentUpdate::kRemoval) {
    state.set(Slot::kKnown);
    return is_of_this_epoch(update);
  }
  // The slot is not freed while a transfer repeats the removal. On arriving, that would remove whatever object had the
  // slot by then.
  if (is_of_this_epoch(update) && !state.has(Slot::kInTransfer)) release(update.slot);
  return false;
}

void View::release(SlotIndex slot) {
  Slot& state = slots_[slot];
  if (!state.has(Slot::kDestroyed)) released_.push_back(state.object);
  set_group(slot, 0);
  if (!last_values_.empty() && last_values_.erase(slot) != 0) trim_table(last_values_);
  by_id_.erase(details_[slot].id);
  trim_table(by_id_);
  details_.remove(slot);
  state = {};
  ++epochs_[slot];
  if (postponed_count_ != 0) reinstate(slot);
  sleep(slot);
  indices_.give_back(slot);
}

}  // namespace replicate::impl
