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
inline std::uint64_t find_codes_in_word(const CodeCache::Finder finder, const Slot* states, SlotIndex first,
                                        std::uint64_t word, Entry*& next, std::size_t& size) {
  std::uint64_t misses = 0;
  Entry* entry = next;
  for (; word != 0; word &= word - 1, ++entry) {
    const SlotIndex slot = first + static_cast<SlotIndex>(std::countr_zero(word));
    const Slot& state = states[slot];
    const std::uint64_t tag = finder.tag(state.object, state.sent, state.confirmed);
    const CodeCache::Line& line = finder.line(tag);
    misses += misses + (((line.tag ^ tag) | (state.flags & Slot::kUnusual)) != 0 ? 1 : 0);
    entry->base = state.sent;
    entry->code = line.code;
    entry->slot = slot;
    size += line.code.size;
  }
  next = entry;
  return misses;
}

}  // namespace

Error Scheduler::choose(Connection& connection, CodeCache& codes, Stamp now, std::size_t room) {
  connection_ = &connection;
  view_ = &connection.view;
  codes_ = &codes;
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

  Downlink& down = connection.down;
  reset();
  if (!view_->contested() && !take_all(view_->awake().words())) begin_contest();
  if (view_->contested()) {
    const bool all_fitted = take_by_debt();
    if (!all_fitted || view_->deferred_count() != 0) down.deferred->note_full_send(count_ + grouped_.size());
    view_->forget_woken();
    if (all_fitted && view_->deferred_count() == 0) {
      view_->end_contest();
      down.deferred.reset();
    }
  }
  down.last_send = now;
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

// Member by member: building an Entry and copying it would stall on the stores.
inline void Scheduler::add_single(const Code& code, SlotIndex slot, Stamp base) {
  Entry& entry = singles_[count_++];
  entry.code.bits = code.bits;
  entry.code.size = code.size;
  entry.code.usual_of = code.usual_of;
  entry.slot = slot;
  entry.base = base;
}

inline bool Scheduler::fits(std::size_t cost, std::size_t room) {
  if (count_ >= run_bound_count_) {
    run_bound_count_ = count_ + 32;
    run_bound_ = codes_->writer().run_overhead(run_bound_count_, view_->size());
  }
  return spent_ + cost + run_bound_ <= room ||
         spent_ + cost + codes_->writer().run_overhead(count_ + 1, view_->size()) <= room;
}

inline std::size_t Scheduler::cost_of(const Code& code) {
  if (code.usual_of == Code::kUnusual) return code.size;
  if (std::exchange(usual_paid_[code.usual_of], attempt_) == attempt_) return code.size;
  return code.size + packets_ * codes_->writer().usual_overhead(code.usual_of);
}

// Gives each slot an entry and pays for it, lists in `slots_` the places of those whose code is wrong, and returns how
// many they are.
std::size_t Scheduler::find_codes(std::span<const std::uint64_t> slots) {
  const CodeCache::Finder finder = codes_->finder();
  Entry* entry = singles_.data() + count_;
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
        store_->preload_place(states[singles_[*missing].slot].object);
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
  Entry* const entries = singles_.data();
  std::uint32_t* const places = slots_.data();
  const auto record_at = [&](std::size_t i) { return store_->record(states[entries[places[i]].slot].object); };
  constexpr std::size_t kAhead = 8;
  for (std::size_t i = 0; i < std::min(kAhead, missing); ++i) record_at(i).preload();
  std::size_t left = 0;
  std::size_t new_bits = 0;
  for (std::size_t i = 0; i < missing && new_bits <= room_; ++i) {
    if (i + kAhead < missing) record_at(i + kAhead).preload();
    Entry& entry = entries[places[i]];
    const Slot& state = states[entry.slot];
    const Record record = store_->record(state.object);
    spent_ -= entry.code.size;
    if (!state.has(Slot::kUnusual) && record.head().changed[0] > state.sent) {
      entry.code = codes_->get(state.object, record, state.sent, state.confirmed);
      if (entry.code.size <= CodeCache::kSmall) {
        spent_ += entry.code.size;
        new_bits += entry.code.size;
        continue;
      }
    }
    store_->preload_changed(state.object);
    entry.code = {};
    places[left++] = places[i];
  }
  return left;
}

void Scheduler::pay_for_masks(std::span<const Entry> entries) {
  // With room to spare, which masks are needed does not matter.
  if (spent_ + packets_ * kMostUsualBits * usual_paid_.size() < room_ / 2) {
    for (std::uint32_t type = 0; type < usual_paid_.size(); ++type) spent_ += cost_of({.usual_of = type});
    return;
  }
  std::uint32_t paid = Code::kUnusual;
  for (const Entry& entry : entries) {
    // Unusual codes come at random, so they get no branch of their own.
    if (std::min(entry.code.usual_of ^ paid, entry.code.usual_of ^ Code::kUnusual) == 0) continue;
    paid = entry.code.usual_of;
    spent_ += cost_of({.usual_of = paid});
  }
}

// Takes the slots of empty entries one by one, and removes the entries that stay empty.
bool Scheduler::take_the_rest(std::span<const std::uint32_t> places) {
  const std::size_t count = count_;
  Entry* const entries = singles_.data();
  Entry* first_empty = entries + count;
  for (const std::uint32_t place : places) {
    if (take(entries[place].slot, room_) == Result::NoRoom) return false;
    if (std::exchange(count_, count) != count) {
      entries[place] = entries[count];
    } else {
      first_empty = std::min(first_empty, entries + place);
    }
  }
  const auto is_empty = [](const Entry& entry) { return entry.code.size == 0; };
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
         spent_ + codes_->writer().run_overhead(count_, view_->size()) <= room_;
}

Scheduler::Result Scheduler::take(SlotIndex slot, std::size_t room) {
  const Slot& state = (*view_)[slot];
  if (state.has(Slot::kUnusual)) return take_unusual(slot, room);
  // A code that another client has needed spares a look at the object.
  const CodeCache::Finder finder = codes_->finder();
  const std::uint64_t tag = finder.tag(state.object, state.sent, state.confirmed);
  if (const CodeCache::Line& line = finder.line(tag); line.tag == tag)
    return take_single(line.code, slot, state.sent, room);
  const Stamp changed = store_->changed(state.object);
  if (changed > state.sent) {
    return take_single(codes_->get(state.object, state.sent, state.confirmed), slot, state.sent, room);
  }
  if (changed < now_) view_->sleep(slot);
  return Result::Idle;
}

bool Scheduler::is_due(SlotIndex slot) {
  const Slot& state = (*view_)[slot];
  if (state.has(Slot::kHeld) || (state.has(Slot::kLeaving) && state.sent != 0)) {
    view_->sleep(slot);
    return false;
  }
  if (state.sent == 0 && state.confirmed == 0) return true;
  if (state.has(Slot::kPredicted) && connection_->inputs.flowing()) return true;
  const Stamp changed = store_->record(state.object).head().changed_for(state.sight());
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

Code Scheduler::encode(SlotIndex slot, Stamp base) {
  const Slot& state = (*view_)[slot];
  if (state.has(Slot::kLeaving)) return codes_->writer().encode_removal(state.has(Slot::kDestroyed));
  if (const std::uint32_t ticket = base == 0 ? view_->detail(slot).ticket : 0; ticket != 0) {
    return codes_->writer().encode(store_->record(state.object), store_->id(state.object),
                                   {0, 0, state.sight(), ticket});
  }
  return codes_->get(state.object, base, state.confirmed, state.sight());
}

Scheduler::Result Scheduler::take_unusual(SlotIndex slot, std::size_t room) {
  Slot& state = (*view_)[slot];
  if (!is_due(slot)) return Result::Idle;
  // Spares encoding something large that could not go anyway.
  if (state.has(Slot::kLarge) && !connection_->down.transfers.has_free_lane(view_->detail(slot).bulky))
    return Result::NoRoom;
  state.set(Slot::kLarge, false);
  if (state.has(Slot::kGrouped)) return take_group(slot, room);
  const Stamp base = state.has(Slot::kAtomic | Slot::kPredicted) ? state.confirmed : state.sent;
  return take_single(encode(slot, base), slot, base, room);
}

Scheduler::Result Scheduler::take_single(const Code& code, SlotIndex slot, Stamp base, std::size_t room) {
  if (code.size > surely_fits_) {
    StateWriter& writer = codes_->writer();
    const std::size_t usual = code.usual_of != Code::kUnusual ? packets_ * writer.usual_overhead(code.usual_of) : 0;
    if (code.size + usual + writer.run_overhead(1, view_->size()) > capacity_) {
      // A transfer must not depend on packets that are still in flight.
      const Stamp confirmed = (*view_)[slot].confirmed;
      const Entry whole{base == confirmed ? code : encode(slot, confirmed), slot, confirmed};
      return start_transfer({&whole, 1});
    }
  }
  const std::size_t cost = cost_of(code);
  if (!fits(cost, room)) {
    if (cost != code.size) usual_paid_[code.usual_of] = 0;
    return Result::NoRoom;
  }
  spent_ += cost;
  add_single(code, slot, base);
  return Result::Taken;
}

// Every member that the client is not known to have in full goes, so the group arrives as one tick's whole state.
Scheduler::Result Scheduler::take_group(SlotIndex slot, std::size_t room) {
  View& view = *view_;
  SlotGroup& members = view.group_of(slot);
  // With the tick, since the last mark may be another worker's, which counts its own attempts.
  const std::uint64_t visit = attempt_ << 32U | now_;
  if (std::exchange(members.visited, visit) == visit) return Result::Idle;
  if (std::ranges::any_of(members.unsettled, [&](SlotIndex member) { return view[member].has(Slot::kHeld); }))
    return Result::Idle;

  StateWriter& writer = codes_->writer();
  const std::size_t first = grouped_.size();
  std::size_t cost = 0;
  boost::container::small_vector<std::uint32_t, 16> usual;
  view.sort(members);
  for (const SlotIndex member : members.unsettled) {
    const Slot& state = view[member];
    if (!state.has(Slot::kLeaving | Slot::kPredicted) &&
        store_->record(state.object).head().changed_for(state.sight()) <= state.confirmed) {
      continue;
    }
    grouped_.push_back({encode(member, state.confirmed), member, state.confirmed});
    const Code& code = grouped_.back().code;
    cost += code.size;
    if (code.usual_of == Code::kUnusual || std::ranges::find(usual, code.usual_of) != usual.end()) continue;
    usual.push_back(code.usual_of);
    cost += writer.usual_overhead(code.usual_of);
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

Scheduler::Result Scheduler::start_transfer(std::span<const Entry> entries) {
  Transfers& transfers = connection_->down.transfers;
  StateWriter& writer = codes_->writer();
  StateHeader header;
  connection_->inputs.describe(header);
  writer.begin(header);
  writer.add_run(entries, SIZE_MAX);
  const Bytes packet = writer.finish();
  if (const bool bulky = Transfers::is_bulky(packet.size()); !transfers.has_free_lane(bulky)) {
    for (const Entry& entry : entries) {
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
    for (const Entry& entry : entries) view_->waiting_since(entry.slot) = now_;
  }
  transfers.start(*view_, packet, updates, now_);
  if (connection_->meter) connection_->meter->note_transfer(writer, entries, *view_, *store_);
  return Result::Idle;
}

}  // namespace replicate::impl
