#include "host/replication/update_collector.h"

namespace replicate::impl {
namespace {

// This is for a slot that is not on the slow path.
inline UpdateCache::Key key_of(const UpdateCache::Finder& finder, const Slot& state) {
  return finder.key(state.object, state.sent, state.confirmed, state.held);
}

// For each slot of one word of a bit set, it copies whatever lies where that slot's update would be in the cache. The
// loop has no branch that depends on a slot, so many of its cache misses overlap. It adds up the sizes, and returns a
// bit for each wrong copy, the last one's being the lowest.
inline std::uint64_t copy_word(const UpdateCache::Finder finder, const Slot* states, SlotIndex first,
                               std::uint64_t word, ScheduledUpdate*& next, std::size_t& size) {
  std::uint64_t misses = 0;
  std::size_t bits = 0;
  ScheduledUpdate* update = next;
  for (; word != 0; word &= word - 1, ++update) {
    const SlotIndex slot = first + static_cast<SlotIndex>(std::countr_zero(word));
    const Slot state = states[slot];
    const UpdateCache::Key key = finder.key(state.object, state.sent, state.confirmed, 0);
    const UpdateCache::Line& line = finder.line(key);
    misses += misses + (((line.key.tag ^ key.tag) | (state.flags & Slot::kSlowPath)) != 0 ? 1 : 0);
    *update = {line.encoded, slot, state.sent};
    bits += line.encoded.size;
  }
  next = update;
  size += bits;
  return misses;
}

}  // namespace

void UpdateCollector::start(Connection& connection, UpdateCache& cache, Stamp now, std::size_t bits) {
  connection_ = &connection;
  view_ = &connection.view;
  cache_ = &cache;
  now_ = now;
  budget_.start(cache.writer(), view_->size(), bits, 8 * connection.link.max_datagram());
  transfers_->start_send();
  selection_.reserve(view_->slots_in_use());
  misses_.resize(std::max(misses_.size(), view_->slots_in_use() + 1));
  clear();
}

// For a slot that is not on the slow path. An encoding that predicts chooses for itself whether to build on the base.
inline DeltaSpec UpdateCollector::spec_of(SlotIndex slot) const {
  const Slot& state = (*view_)[slot];
  const Stamp base = state.confirmed == 0 && cache_->predicts() ? view_->complete_base(slot) : state.sent;
  return {.base = base, .confirmed = state.confirmed, .held = {state.confirmed, state.held}};
}

void UpdateCollector::clear() {
  selection_.clear();
  budget_.clear();
}

void UpdateCollector::trim(std::size_t view_size) {
  selection_.trim(view_size);
  misses_.resize(std::min(misses_.size(), view_size));
  trim_scratch(misses_);
  steady_.trim();
}

// Most slots need an update that a neighbouring client has just been sent. So this works in three passes, each for
// fewer slots than the last and slower for each: copy from the cache, encode the plain deltas that it lacked, and do
// the rest.
bool UpdateCollector::add_all(std::span<const std::uint64_t> slots) {
  const std::size_t first = selection_.single_count;
  const std::size_t left = encode_misses(cache_->predicts() ? copy_predicted_updates(slots) : copy_updates(slots));
  if (budget_.spent() > budget_.room()) return false;
  budget_.pay_for_preambles(selection_.singles_from(first));
  return budget_.spent() <= budget_.room() && add_misses_one_by_one(left) &&
         budget_.has_room_for_run(selection_.ungrouped_count());
}

// Gives each slot a place among the singles and pays for what it copies there. Lists in `misses_` the places whose copy
// is wrong, and returns how many they are.
std::size_t UpdateCollector::copy_updates(std::span<const std::uint64_t> slots) {
  const UpdateCache::Finder finder = cache_->finder();
  ScheduledUpdate* const singles = selection_.singles.data();
  ScheduledUpdate* next = singles + selection_.single_count;
  std::uint32_t* miss = misses_.data();
  const Slot* const states = view_->slots();
  std::size_t size = 0;
  const std::span<const std::uint64_t> summary = view_->awake().summary();
  for (std::size_t top = 0; top < summary.size(); ++top) {
    for (std::uint64_t used = summary[top]; used != 0; used &= used - 1) {
      const auto i = static_cast<SlotIndex>(64 * top + std::countr_zero(used));
      std::uint64_t misses = copy_word(finder, states, 64 * i, slots[i], next, size);
      const auto last = static_cast<std::uint32_t>(next - singles) - 1;
      for (; misses != 0; misses &= misses - 1, ++miss) {
        *miss = last - static_cast<std::uint32_t>(std::countr_zero(misses));
        store_->prefetch_entry(states[singles[*miss].slot].object);
      }
    }
  }
  budget_.spend(size);
  selection_.single_count = static_cast<std::size_t>(next - singles);
  return static_cast<std::size_t>(miss - misses_.data());
}

// Returns the slot's update if another client has needed the same in this tick, and otherwise a size of 0. The slot
// must not be on the slow path.
inline EncodedUpdate UpdateCollector::find_cached(const Slot& state) const {
  const UpdateCache::Finder finder = cache_->finder();
  if (cache_->predicts()) {
    const UpdateCache::Key key = finder.steady_key(state.object, state.confirmed, state.held);
    if (const UpdateCache::Line& line = finder.line(key); line.key == key) return line.encoded;
  }
  const UpdateCache::Key key = key_of(finder, state);
  const UpdateCache::Line& line = finder.line(key);
  return line.key == key ? line.encoded : EncodedUpdate();
}

// The same as `copy_updates`, for an encoding that predicts. Only the slots without a steady delta become singles.
std::size_t UpdateCollector::copy_predicted_updates(std::span<const std::uint64_t> slots) {
  const UpdateCache::Finder finder = cache_->finder();
  std::size_t misses = 0;
  for (const SlotIndex slot : steady_.collect(*connection_, slots, *cache_, budget_.room(), selection_.steady)) {
    const Slot& state = (*view_)[slot];
    const UpdateCache::Key key = key_of(finder, state);
    const UpdateCache::Line& line = finder.line(key);
    const bool found = line.key == key && !state.has(Slot::kSlowPath);
    if (!found) misses_[misses++] = static_cast<std::uint32_t>(selection_.single_count);
    selection_.add_single(found ? line.encoded : EncodedUpdate(), slot, state.sent);
    budget_.spend(found ? line.encoded.size : 0);
  }
  budget_.spend(selection_.steady.bits);
  return misses;
}

// Fills in each miss that needs only a small, plain update. The others are emptied and stay listed, and it returns how
// many they are. It gives up once the new updates alone exceed the room, so that a flood is not encoded in vain. For
// the same reason it encodes no more full updates once the large ones have exceeded the room.
std::size_t UpdateCollector::encode_misses(std::size_t count) {
  const Slot* const states = view_->slots();
  ScheduledUpdate* const singles = selection_.singles.data();
  std::uint32_t* const places = misses_.data();
  const auto record_at = [&](std::size_t i) { return store_->record(states[singles[places[i]].slot].object); };
  constexpr std::size_t kAhead = 8;
  for (std::size_t i = 0; i < std::min(kAhead, count); ++i) record_at(i).prefetch();
  const std::size_t room = budget_.room();
  std::size_t left = 0;
  std::size_t wrong_bits = 0;
  std::size_t new_bits = 0;
  std::size_t large_bits = 0;
  const std::size_t most_large_bits = connection_->sending.transfers.has_window() ? room : SIZE_MAX;
  for (std::size_t i = 0; i < count && new_bits <= room; ++i) {
    if (i + kAhead < count) record_at(i + kAhead).prefetch();
    ScheduledUpdate& update = singles[places[i]];
    const Slot& state = states[update.slot];
    const ChangeRecord record = store_->record(state.object);
    wrong_bits += update.encoded.size;
    if (!state.has(Slot::kSlowPath) && record.head().changed[0] > state.sent &&
        (state.sent != 0 || large_bits <= most_large_bits)) {
      update.encoded = cache_->get(state.object, record, spec_of(update.slot));
      if (update.encoded.size <= UpdateCache::kSmall) {
        new_bits += update.encoded.size;
        continue;
      }
      large_bits += update.encoded.size;
    }
    store_->prefetch_changed(state.object);
    update.encoded = {};
    places[left++] = places[i];
  }
  budget_.refund(wrong_bits);
  budget_.spend(new_bits);
  return left;
}

// `add` appends an update, so each is moved from there to its slot's place. The places that stay empty are removed.
bool UpdateCollector::add_misses_one_by_one(std::size_t count) {
  const std::size_t end = selection_.single_count;
  ScheduledUpdate* const singles = selection_.singles.data();
  ScheduledUpdate* first_empty = singles + end;
  for (const std::uint32_t place : std::span(misses_).first(count)) {
    if (add(singles[place].slot, budget_.room()) == Result::NoRoom) return false;
    if (std::exchange(selection_.single_count, end) != end) {
      singles[place] = singles[end];
    } else {
      first_empty = std::min(first_empty, singles + place);
    }
  }
  const auto is_empty = [](const ScheduledUpdate& update) { return update.encoded.size == 0; };
  selection_.single_count = static_cast<std::size_t>(std::remove_if(first_empty, singles + end, is_empty) - singles);
  return true;
}

// Slots that are tried by priority come in no order of memory, so this makes the cache misses of several overlap. The
// second pass needs what the first one fetches.
void UpdateCollector::prefetch(std::span<const SlotIndex> slots) const {
  const UpdateCache::Finder finder = cache_->finder();
  bool unsteady = false;
  for (const SlotIndex slot : slots) {
    const Slot& state = (*view_)[slot];
    if (state.has(Slot::kLeaving)) continue;
    if (cache_->predicts() && store_->track(state.object).is_steady(now_, state.confirmed)) {
      prefetch_memory(&finder.line(finder.steady_key(state.object, state.confirmed, state.held)));
      continue;
    }
    prefetch_memory(&finder.line(key_of(finder, state)));
    store_->prefetch_entry(state.object);
    unsteady = true;
    store_->prefetch_changed(state.object);
  }
  if (!unsteady) return;
  for (const SlotIndex slot : slots) {
    const Slot& state = (*view_)[slot];
    if (!state.has(Slot::kLeaving)) store_->record(state.object).prefetch();
  }
}

UpdateCollector::Result UpdateCollector::add(SlotIndex slot, std::size_t limit) {
  const Slot& state = (*view_)[slot];
  if (state.has(Slot::kSlowPath)) return add_by_slow_path(slot, limit);
  // If another client has needed the same update, the object itself need not be looked at.
  if (const EncodedUpdate cached = find_cached(state); cached.size != 0)
    return add_single(cached, slot, state.sent, limit);
  if (const SampleTrack& track = store_->track(state.object);
      cache_->predicts() && track.is_steady(now_, state.confirmed)) {
    SteadyRequest request{&track, {state.confirmed, cache_->finder().relevant(state.held)}, 0, 0, state.object};
    cache_->encode_steady({&request, 1});
    if (request.size != 0)
      return add_single(SteadyDelta{request.bits, request.size}.encoded(), slot, state.sent, limit);
  }
  if (seems_too_large(slot)) return Result::NoRoom;
  const Stamp changed = store_->changed(state.object);
  if (changed > state.sent || (changed > state.confirmed && repeats_mark(slot))) {
    return add_single(cache_->get(state.object, spec_of(slot)), slot, state.sent, limit);
  }
  if (changed < now_) view_->sleep(slot);
  return Result::Skipped;
}

// A client that misses a stop draws the object on through whatever stopped it, and repair takes a round trip. So from
// wire level 2, a stop or a teleport is sent again and again until it is acknowledged.
bool UpdateCollector::repeats_mark(SlotIndex slot) const {
  const Slot& state = (*view_)[slot];
  if (!connection_->sending.level_2) return false;
  const Stamp marked = store_->record(state.object).head().marked;
  return marked <= state.sent && marked > view_->complete_base(slot);
}

// Whether a slot on the slow path has something to send now. One that will have nothing until its object changes again
// is put to sleep.
bool UpdateCollector::is_due(SlotIndex slot) {
  Slot& state = (*view_)[slot];
  // A removal with last values is a stop too. It is many times as long, so it repeats only where packets get lost.
  const bool removal_sent = state.has(Slot::kLeaving) && state.sent != 0 &&
                            (!connection_->sending.is_lossy() || view_->last_values(slot) == nullptr);
  if (state.has(Slot::kInTransfer) || removal_sent) {
    view_->sleep(slot);
    return false;
  }
  if (state.has(Slot::kLeaving) || (state.sent == 0 && state.confirmed == 0)) return true;
  if (state.has(Slot::kRequired) && state.confirmed >= std::max<Stamp>(view_->detail(slot).required, 1)) {
    state.set(Slot::kRequired, false);
    view_->detail(slot).regrouped = view_->detail(slot).repeats_full = false;
  }
  if (view_->is_required(slot) || (state.has(Slot::kPredicted) && connection_->inputs.flowing())) return true;
  if (repeats_mark(slot)) return true;
  const Stamp changed = store_->record(state.object).head().changed_for(state.access());
  if (changed <= state.sent) {
    if (changed >= now_ || state.has(Slot::kPredicted)) return false;
    if (!state.has(Slot::kGrouped)) {
      view_->sleep(slot);
    } else if (changed <= state.confirmed && !state.has(Slot::kRequired)) {
      view_->sleep_in_group(slot);
    }
    return false;
  }
  return !state.has(Slot::kRateLimited) ||
         settings_->rate_allows(store_->original_type(state.object), now_ - view_->detail(slot).last_sent);
}

// Whether a full update is likely to need a transfer that cannot start now. If so, the slot is flagged as large.
bool UpdateCollector::seems_too_large(SlotIndex slot) {
  const Slot& state = (*view_)[slot];
  if (state.sent != 0 || state.has(Slot::kLeaving)) return false;
  const std::size_t bytes = transfers_->guess_size(state.object);
  return !budget_.fits_a_packet(8 * bytes) && TransferBuilder::must_wait(*connection_, slot, bytes);
}

EncodedUpdate UpdateCollector::encode(SlotIndex slot, Stamp base, HeldSamples held) {
  const Slot& state = (*view_)[slot];
  return annotator_.encode(*connection_, slot, *cache_,
                           {.base = base, .confirmed = state.confirmed, .access = state.access(), .held = held});
}

UpdateCollector::Result UpdateCollector::add_by_slow_path(SlotIndex slot, std::size_t limit) {
  Slot& state = (*view_)[slot];
  if (!is_due(slot)) return Result::Skipped;
  // This spares encoding a large update that could not go anyway.
  if (state.has(Slot::kLarge) && !connection_->sending.transfers.admits(view_->detail(slot).size_class)) {
    return Result::NoRoom;
  }
  state.set(Slot::kLarge, false);
  if (state.has(Slot::kGrouped)) return add_group(slot, limit);
  if (seems_too_large(slot)) return Result::NoRoom;
  const Stamp base = state.has(Slot::kLeaving)                     ? 0
                     : connection_->sending.level_2                ? view_->complete_base(slot)
                     : state.has(Slot::kAtomic | Slot::kPredicted) ? state.confirmed
                                                                   : state.sent;
  return add_single(encode(slot, base), slot, base, limit);
}

UpdateCollector::Result UpdateCollector::add_single(const EncodedUpdate& encoded, SlotIndex slot, Stamp base,
                                                    std::size_t limit) {
  if (!budget_.fits_a_packet(encoded)) {
    ScheduledUpdate whole{encoded, slot, base};
    return start_transfer({&whole, 1});
  }
  if (!budget_.try_single(encoded, selection_.ungrouped_count(), limit)) return Result::NoRoom;
  selection_.add_single(encoded, slot, base);
  return Result::Added;
}

// A group must arrive as one tick's whole state. So every member of which the client has not confirmed everything is
// sent, as a delta from what it has confirmed, and all of them go in one packet, one bundle or one transfer.
UpdateCollector::Result UpdateCollector::add_group(SlotIndex slot, std::size_t limit) {
  View& view = *view_;
  SlotGroup& group = view.group_of(slot);
  // The tick is part of the mark because the last one may be another worker's, which counts its own attempts.
  const std::uint64_t mark = budget_.attempt() << 32U | now_;
  if (std::exchange(group.tried, mark) == mark) return Result::Skipped;
  if (std::ranges::any_of(group.unconfirmed, [&](SlotIndex member) { return view[member].has(Slot::kInTransfer); })) {
    return Result::Skipped;
  }

  std::vector<ScheduledUpdate>& grouped = selection_.grouped;
  const std::size_t first = grouped.size();
  view.sort(group);
  for (const SlotIndex member : group.unconfirmed) {
    const Slot& state = view[member];
    if (state.has(Slot::kLeaving | Slot::kPredicted | Slot::kRequired) ||
        store_->record(state.object).head().changed_for(state.access()) > state.confirmed) {
      grouped.push_back({encode(member, state.confirmed), member, state.confirmed});
    }
  }
  const std::span<ScheduledUpdate> updates = std::span(grouped).subspan(first);
  const std::size_t size = budget_.size_of_group(updates);
  const bool bundled = !budget_.fits_a_packet(size) && connection_->sending.level_2 && group.backoff.allows_bundle() &&
                       budget_.fits_a_bundle(updates, size);
  const bool in_packets = bundled || budget_.fits_a_packet(size);
  if (in_packets &&
      budget_.try_group(bundled ? budget_.size_of_bundle(size) : size, selection_.ungrouped_count(), limit)) {
    selection_.group_ends.push_back({grouped.size(), size, bundled});
    return Result::Added;
  }
  const Result result = in_packets ? Result::NoRoom : start_transfer(updates);
  if (result == Result::Skipped) group.backoff.note_transfer();
  // The group may be tried again with a higher limit.
  if (result == Result::NoRoom) group.tried = 0;
  grouped.resize(first);
  return result;
}

// A transfer must not build on packets that are still in flight, since they may be lost. Nor may it be predicted, since
// the client reads it only after other packets have moved its samples and its codebook on.
UpdateCollector::Result UpdateCollector::start_transfer(std::span<ScheduledUpdate> updates) {
  for (ScheduledUpdate& update : updates) {
    const Stamp confirmed = (*view_)[update.slot].confirmed;
    if (update.base == confirmed && (confirmed == 0 || !cache_->predicts())) continue;
    update = {encode(update.slot, confirmed, {confirmed, 0}), update.slot, confirmed};
  }
  return transfers_->start(*connection_, cache_->writer(), updates, now_) ? Result::Skipped : Result::NoRoom;
}

}  // namespace replicate::impl
