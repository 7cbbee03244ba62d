#include "host/replication/scheduler.h"

#include <fmt/core.h>
#include <boost/container/small_vector.hpp>

namespace replicate::impl {
namespace {

// No encoding's usual_overhead is more.
constexpr std::size_t kMostUsualBits = 80;

// The hottest loop. It has no branch that depends on a slot, so that many of its cache misses overlap. Gives each slot
// of the word an entry, and adds up their sizes. Returns a bit for each entry whose code is wrong, the last entry's
// being the lowest.
inline std::uint64_t find_codes_in_word(const UpdateCache::Finder finder, const Slot* states, SlotIndex first,
                                        std::uint64_t word, ScheduledUpdate*& next, std::size_t& size) {
  std::uint64_t misses = 0;
  ScheduledUpdate* entry = next;
  for (; word != 0; word &= word - 1, ++entry) {
    const SlotIndex slot = first + static_cast<SlotIndex>(std::countr_zero(word));
    const Slot& state = states[slot];
    const std::uint64_t tag = finder.tag(state.object, state.sent, state.confirmed);
    const UpdateCache::Line& line = finder.line(tag);
    misses += misses + (((line.tag ^ tag) | (state.flags & Slot::kSlowPath)) != 0 ? 1 : 0);
    entry->base = state.sent;
    entry->encoded = line.encoded;
    entry->slot = slot;
    size += line.encoded.size;
  }
  next = entry;
  return misses;
}

}  // namespace

Error Scheduler::choose(Connection& connection, UpdateCache& codes, Stamp now, std::size_t room) {
  connection_ = &connection;
  view_ = &connection.view;
  cache_ = &codes;
  now_ = now;
  error_ = {};
  const std::size_t packet = kMaxPacket * 8;
  const std::size_t overhead = codes.writer().packet_overhead();
  // Every packet but the last is more than half full.
  packets_ = room <= packet ? 1 : 2 * room / packet + 1;
  const std::size_t splits = (packets_ - 1) * (codes.writer().run_overhead(1, view_->size()) + 8);
  room_ = room - std::min(room, packets_ * overhead + splits);
  capacity_ = std::min(room_, packet - overhead);
  surely_fits_ =
      capacity_ - std::min(capacity_, packets_ * kMostUsualBits + codes.writer().run_overhead(1, view_->size()));

  for (auto* entries : {&singles_, &sorted_})
    entries->resize(std::max<std::size_t>(entries->size(), view_->slots_in_use() + 1));
  slots_.resize(std::max<std::size_t>(slots_.size(), view_->slots_in_use() + 1));

  StateSendState& sending = connection.sending;
  reset();
  if (!view_->contested() && !take_all(view_->awake().words())) begin_contest();
  if (view_->contested()) {
    const bool all_fitted = take_by_debt();
    if (!all_fitted || view_->deferred_count() != 0) sending.contest.deferred->note_full_send(count_ + grouped_.size());
    view_->forget_woken();
    if (all_fitted && view_->deferred_count() == 0) {
      view_->end_contest();
      sending.contest.deferred.reset();
    }
  }
  sending.last_send = now;
  return std::move(error_);
}

void Scheduler::trim(std::size_t view_size) {
  count_ = 0;
  singles_.resize(std::min(singles_.size(), view_size));
  sorted_.resize(singles_.size());
  for (auto* numbers : {&slots_, &places_, &ranked_}) numbers->resize(singles_.size());
  ranks_.resize(singles_.size());
  trim_scratch(singles_, sorted_, grouped_, group_ends_, slots_, places_, ranked_, ranks_);
}

Scheduler::Run Scheduler::group(std::size_t index) const {
  const std::size_t first = index != 0 ? group_ends_[index - 1].entry : 0;
  const std::size_t count = group_ends_[index].entry - first;
  return {std::span(grouped_).subspan(first, count), group_ends_[index].bits};
}

void Scheduler::reset() {
  count_ = run_bound_count_ = 0;
  grouped_.clear();
  group_ends_.clear();
  spent_ = 0;
  ++attempt_;
}

// Member by member: building an ScheduledUpdate and copying it would stall on the stores.
inline void Scheduler::add_single(const EncodedUpdate& encoded, SlotIndex slot, Stamp base) {
  ScheduledUpdate& entry = singles_[count_++];
  entry.encoded.bits = encoded.bits;
  entry.encoded.size = encoded.size;
  entry.encoded.preamble = encoded.preamble;
  entry.slot = slot;
  entry.base = base;
}

inline bool Scheduler::fits(std::size_t cost, std::size_t room) {
  if (count_ >= run_bound_count_) {
    run_bound_count_ = count_ + 32;
    run_bound_ = cache_->writer().run_overhead(run_bound_count_, view_->size());
  }
  return spent_ + cost + run_bound_ <= room ||
         spent_ + cost + cache_->writer().run_overhead(count_ + 1, view_->size()) <= room;
}

inline std::size_t Scheduler::cost_of(const EncodedUpdate& encoded) {
  if (encoded.preamble == EncodedUpdate::kNoPreamble) return encoded.size;
  if (std::exchange(usual_paid_[encoded.preamble], attempt_) == attempt_) return encoded.size;
  return encoded.size + packets_ * cache_->writer().preamble_overhead(encoded.preamble);
}

// Gives each slot an entry and pays for it, lists in `slots_` the places of those whose code is wrong, and returns how
// many they are.
std::size_t Scheduler::find_codes(std::span<const std::uint64_t> slots) {
  const UpdateCache::Finder finder = cache_->finder();
  ScheduledUpdate* entry = singles_.data() + count_;
  std::uint32_t* missing = slots_.data();
  const Slot* const states = view_->slots();
  std::size_t size = 0;
  const std::span<const std::uint64_t> summary = view_->awake().summary();
  for (std::size_t top = 0; top < summary.size(); ++top) {
    for (std::uint64_t used = summary[top]; used != 0; used &= used - 1) {
      const auto i = static_cast<SlotIndex>(64 * top + std::countr_zero(used));
      std::uint64_t misses = find_codes_in_word(finder, states, 64 * i, slots[i], entry, size);
      const auto last = static_cast<std::uint32_t>(entry - singles_.data()) - 1;
      for (; misses != 0; misses &= misses - 1, ++missing) {
        *missing = last - static_cast<std::uint32_t>(std::countr_zero(misses));
        store_->prefetch_place(states[singles_[*missing].slot].object);
      }
    }
  }
  spent_ += size;
  count_ = static_cast<std::size_t>(entry - singles_.data());
  return static_cast<std::size_t>(missing - slots_.data());
}

// Fills in the listed entries that need only a small code. The rest are emptied and stay listed; returns how many.
// It gives up once the new codes alone overfill the room, so that a flood is not encoded in vain.
std::size_t Scheduler::make_codes(std::size_t missing) {
  const Slot* const states = view_->slots();
  ScheduledUpdate* const entries = singles_.data();
  std::uint32_t* const places = slots_.data();
  const auto record_at = [&](std::size_t i) { return store_->record(states[entries[places[i]].slot].object); };
  constexpr std::size_t kAhead = 8;
  for (std::size_t i = 0; i < std::min(kAhead, missing); ++i) record_at(i).prefetch();
  std::size_t left = 0;
  std::size_t new_bits = 0;
  for (std::size_t i = 0; i < missing && new_bits <= room_; ++i) {
    if (i + kAhead < missing) record_at(i + kAhead).prefetch();
    ScheduledUpdate& entry = entries[places[i]];
    const Slot& state = states[entry.slot];
    const ChangeRecord record = store_->record(state.object);
    spent_ -= entry.encoded.size;
    if (!state.has(Slot::kSlowPath) && record.head().changed[0] > state.sent) {
      entry.encoded = cache_->get(state.object, record, state.sent, state.confirmed);
      if (entry.encoded.size <= UpdateCache::kSmall) {
        spent_ += entry.encoded.size;
        new_bits += entry.encoded.size;
        continue;
      }
    }
    store_->prefetch_changed(state.object);
    entry.encoded = {};
    places[left++] = places[i];
  }
  return left;
}

void Scheduler::pay_for_masks(std::span<const ScheduledUpdate> entries) {
  // With room to spare, which masks are needed does not matter.
  if (spent_ + packets_ * kMostUsualBits * usual_paid_.size() < room_ / 2) {
    for (std::uint32_t type = 0; type < usual_paid_.size(); ++type) spent_ += cost_of({.preamble = type});
    return;
  }
  std::uint32_t paid = EncodedUpdate::kNoPreamble;
  for (const ScheduledUpdate& entry : entries) {
    // Unusual codes come at random, so they get no branch of their own.
    if (std::min(entry.encoded.preamble ^ paid, entry.encoded.preamble ^ EncodedUpdate::kNoPreamble) == 0) continue;
    paid = entry.encoded.preamble;
    spent_ += cost_of({.preamble = paid});
  }
}

// Takes the slots of empty entries one by one, and removes the entries that stay empty.
bool Scheduler::take_the_rest(std::span<const std::uint32_t> places) {
  const std::size_t count = count_;
  ScheduledUpdate* const entries = singles_.data();
  ScheduledUpdate* first_empty = entries + count;
  for (const std::uint32_t place : places) {
    if (take(entries[place].slot, room_) == Result::NoRoom) return false;
    if (std::exchange(count_, count) != count) {
      entries[place] = entries[count];
    } else {
      first_empty = std::min(first_empty, entries + place);
    }
  }
  const auto is_empty = [](const ScheduledUpdate& entry) { return entry.encoded.size == 0; };
  count_ = static_cast<std::size_t>(std::remove_if(first_empty, entries + count, is_empty) - entries);
  return true;
}

// The slots must be awake. False if they do not all fit, and then the choice must be reset.
bool Scheduler::take_all(std::span<const std::uint64_t> slots) {
  const std::size_t first = count_;
  const std::size_t left = make_codes(find_codes(slots));
  if (spent_ > room_) return false;
  pay_for_masks(std::span(singles_).subspan(first, count_ - first));
  return spent_ <= room_ && take_the_rest(std::span(slots_).first(left)) &&
         spent_ + cache_->writer().run_overhead(count_, view_->size()) <= room_;
}

Scheduler::Result Scheduler::take(SlotIndex slot, std::size_t room) {
  const Slot& state = (*view_)[slot];
  if (state.has(Slot::kSlowPath)) return take_unusual(slot, room);
  // A code that another client has needed spares a look at the object.
  const UpdateCache::Finder finder = cache_->finder();
  const std::uint64_t tag = finder.tag(state.object, state.sent, state.confirmed);
  if (const UpdateCache::Line& line = finder.line(tag); line.tag == tag)
    return take_single(line.encoded, slot, state.sent, room);
  const Stamp changed = store_->changed(state.object);
  if (changed > state.sent) {
    return take_single(cache_->get(state.object, state.sent, state.confirmed), slot, state.sent, room);
  }
  if (changed < now_) view_->sleep(slot);
  return Result::Idle;
}

bool Scheduler::is_due(SlotIndex slot) {
  const Slot& state = (*view_)[slot];
  if (state.has(Slot::kInTransfer) || (state.has(Slot::kLeaving) && state.sent != 0)) {
    view_->sleep(slot);
    return false;
  }
  if (state.sent == 0 && state.confirmed == 0) return true;
  if (state.has(Slot::kPredicted) && connection_->inputs.flowing()) return true;
  const Stamp changed = store_->record(state.object).head().changed_for(state.access());
  if (changed <= state.sent) {
    if (changed >= now_ || state.has(Slot::kPredicted)) return false;
    if (!state.has(Slot::kGrouped)) {
      view_->sleep(slot);
    } else if (changed <= state.confirmed) {
      view_->settle(slot);
    }
    return false;
  }
  return !state.has(Slot::kLimited) ||
         rate_allows(store_->type(state.object), now_ - view_->detail(slot).last_sent, *settings_);
}

EncodedUpdate Scheduler::encode(SlotIndex slot, Stamp base) {
  const Slot& state = (*view_)[slot];
  if (state.has(Slot::kLeaving)) return cache_->writer().encode_removal(state.has(Slot::kDestroyed));
  if (const std::uint32_t ticket = base == 0 ? view_->detail(slot).ticket : 0; ticket != 0) {
    return cache_->writer().encode(store_->record(state.object), store_->id(state.object),
                                   {0, 0, state.access(), ticket});
  }
  return cache_->get(state.object, base, state.confirmed, state.access());
}

Scheduler::Result Scheduler::take_unusual(SlotIndex slot, std::size_t room) {
  Slot& state = (*view_)[slot];
  if (!is_due(slot)) return Result::Idle;
  // Spares encoding something large that could not go anyway.
  if (state.has(Slot::kLarge) && !connection_->sending.transfers.has_free_lane(view_->detail(slot).bulky))
    return Result::NoRoom;
  state.set(Slot::kLarge, false);
  if (state.has(Slot::kGrouped)) return take_group(slot, room);
  const Stamp base = state.has(Slot::kAtomic | Slot::kPredicted) ? state.confirmed : state.sent;
  return take_single(encode(slot, base), slot, base, room);
}

Scheduler::Result Scheduler::take_single(const EncodedUpdate& encoded, SlotIndex slot, Stamp base, std::size_t room) {
  if (encoded.size > surely_fits_) {
    StateWriter& writer = cache_->writer();
    const std::size_t common_masks =
        encoded.preamble != EncodedUpdate::kNoPreamble ? packets_ * writer.preamble_overhead(encoded.preamble) : 0;
    if (encoded.size + common_masks + writer.run_overhead(1, view_->size()) > capacity_) {
      // A transfer must not depend on packets that are still in flight.
      const Stamp confirmed = (*view_)[slot].confirmed;
      const ScheduledUpdate whole{base == confirmed ? encoded : encode(slot, confirmed), slot, confirmed};
      return start_transfer({&whole, 1});
    }
  }
  const std::size_t cost = cost_of(encoded);
  if (!fits(cost, room)) {
    if (cost != encoded.size) usual_paid_[encoded.preamble] = 0;
    return Result::NoRoom;
  }
  spent_ += cost;
  add_single(encoded, slot, base);
  return Result::Taken;
}

// Every member that the client is not known to have in full goes, so the group arrives as one tick's whole state.
Scheduler::Result Scheduler::take_group(SlotIndex slot, std::size_t room) {
  View& view = *view_;
  SlotGroup& members = view.group_of(slot);
  // With the tick, since the last mark may be another worker's, which counts its own attempts.
  const std::uint64_t visit = attempt_ << 32U | now_;
  if (std::exchange(members.visited, visit) == visit) return Result::Idle;
  if (std::ranges::any_of(members.unsettled, [&](SlotIndex member) { return view[member].has(Slot::kInTransfer); }))
    return Result::Idle;

  StateWriter& writer = cache_->writer();
  const std::size_t first = grouped_.size();
  std::size_t cost = 0;
  boost::container::small_vector<std::uint32_t, 16> common_masks;
  view.sort(members);
  for (const SlotIndex member : members.unsettled) {
    const Slot& state = view[member];
    if (!state.has(Slot::kLeaving | Slot::kPredicted) &&
        store_->record(state.object).head().changed_for(state.access()) <= state.confirmed) {
      continue;
    }
    grouped_.push_back({encode(member, state.confirmed), member, state.confirmed});
    const EncodedUpdate& encoded = grouped_.back().encoded;
    cost += encoded.size;
    if (encoded.preamble == EncodedUpdate::kNoPreamble ||
        std::ranges::find(common_masks, encoded.preamble) != common_masks.end())
      continue;
    common_masks.push_back(encoded.preamble);
    cost += writer.preamble_overhead(encoded.preamble);
  }
  cost += writer.run_overhead(grouped_.size() - first, view.size());
  group_ends_.push_back({grouped_.size(), cost});
  if (cost <= capacity_ && spent_ + cost + writer.run_overhead(count_, view.size()) <= room) {
    spent_ += cost;
    return Result::Taken;
  }
  const Result result = cost > capacity_ ? start_transfer(std::span(grouped_).subspan(first)) : Result::NoRoom;
  // It may be offered again with more room.
  if (result == Result::NoRoom) members.visited = 0;
  group_ends_.pop_back();
  grouped_.resize(first);
  return result;
}

Scheduler::Result Scheduler::start_transfer(std::span<const ScheduledUpdate> entries) {
  FragmentSender& transfers = connection_->sending.transfers;
  StateWriter& writer = cache_->writer();
  StateHeader header;
  connection_->inputs.describe(header);
  writer.begin(header);
  writer.add_run(entries, SIZE_MAX);
  const Bytes packet = writer.finish();
  if (const bool bulky = FragmentSender::is_bulky(packet.size()); !transfers.has_free_lane(bulky)) {
    for (const ScheduledUpdate& entry : entries) {
      (*view_)[entry.slot].set(Slot::kLarge);
      view_->detail(entry.slot).bulky = bulky;
    }
    return Result::NoRoom;
  }
  if (packet.size() > settings_->config.max_size) {
    const Slot& state = (*view_)[entries.front().slot];
    error_ = {REP_OVER_LIMIT,
              fmt::format("an update of {} takes {} bytes, and the host's max_size is {}",
                          state.has(Slot::kGrouped | Slot::kLeaving) ? "a group" : store_->type(state.object).name,
                          packet.size(), settings_->config.max_size)};
    return Result::Idle;
  }
  std::vector<SentUpdate> updates(entries.size());
  SentCounts counts;
  view_->mark_sent(entries, now_, updates.data(), counts);
  counts.add_to(*stats_, entries.size());
  if (view_->contested()) {
    for (const ScheduledUpdate& entry : entries) view_->waiting_since(entry.slot) = now_;
  }
  transfers.start(*view_, packet, updates, now_);
  if (connection_->profiler) connection_->profiler->note_transfer(writer, entries, *view_, *store_);
  return Result::Idle;
}

}  // namespace replicate::impl
