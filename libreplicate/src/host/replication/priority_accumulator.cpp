// The scheduler's way when more is due than fits.
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "host/replication/scheduler.h"

namespace replicate::impl {
namespace {

// Closeness drifts slowly, so weights need not be fresh in every send.
constexpr std::uint32_t kSendsBetweenWeighing = 16;
// After so many updates have not fitted, the room is taken to be full.
constexpr int kMostMisses = 4;
// Deferred slots are drawn in batches, of as many as would fit if each update were this large. Few are larger.
constexpr std::size_t kBitsOfLargeUpdate = 1024;
constexpr std::size_t kMostDrawnAtOnce = 32;
constexpr std::size_t kPrefetchedAtOnce = 16;

constexpr std::size_t kRanks = 256;
constexpr float kLeastMargin = 0.01F;
constexpr float kMostMargin = 0.5F;

// Positive floats rise as their bits do, by 2^23 to a doubling.
std::int32_t order_of(float debt) {
  return std::clamp(std::bit_cast<std::int32_t>(debt), std::bit_cast<std::int32_t>(0x1p-16F),
                    std::bit_cast<std::int32_t>(0x1p32F));
}

}  // namespace

void Scheduler::begin_contest() {
  StateSendState& sending = connection_->sending;
  view_->begin_contest(now_, sending.last_send);
  sending.contest.since = now_ - 1;
  sending.contest.deferred = std::make_unique<DeferredUpdates>(connection_->id);
  sending.contest.sends = 0;
  sending.contest.cutoff = 0;
}

inline void Scheduler::weigh(SlotIndex slot) {
  View& view = *view_;
  const float closeness =
      view[slot].has(Slot::kLeaving) ? 1 : spatial_index_->closeness(connection_->interest, view[slot].object);
  view.weight(slot) = view.priority(slot) * closeness;
  // A predicted object is due even at rest, and its priority must not let mere confirmations keep changes waiting.
  if (view[slot].has(Slot::kPredicted) &&
      store_->record(view[slot].object).head().changed.back() <= view[slot].confirmed) {
    view.weight(slot) = std::min(view.weight(slot), closeness);
  }
}

// Brings the debts up to date, and defers a flood.
void Scheduler::weigh() {
  View& view = *view_;
  StateSendState& sending = connection_->sending;
  // Clients take turns, so that no tick has to weigh everything for all of them.
  const bool all = sending.contest.sends == 0 || (sending.contest.sends + connection_->id) % kSendsBetweenWeighing == 0;
  ++sending.contest.sends;
  if (all) view.awake().for_each([&](SlotIndex slot) { weigh(slot); });
  const bool reorder = sending.contest.deferred->is_due_for_reordering(view);
  if (reorder) view.deferred().for_each([&](SlotIndex slot) { weigh(slot); });
  view.awake().for_each_in(view.woken(), [&](SlotIndex slot) {
    if (!all) weigh(slot);
    view.waiting_since(slot) = std::max(view.waiting_since(slot), sending.contest.since);
  });
  sending.contest.deferred->collect(view, now_, reorder);
}

inline float Scheduler::debt(SlotIndex slot) const { return view_->debt(slot, now_); }

// Finds the awake slots with at least this debt that have not had their turn, and counts that as their turn.
void Scheduler::mark(float least, BitSet& slots) {
  const View& view = *view_;
  const std::span<const std::uint64_t> awake = view.awake().words();
  const std::span<std::uint64_t> words = slots.words();
  std::ranges::fill(words, 0);
  for_each_bit(view.awake().summary(), [&](std::uint32_t i) { words[i] = awake[i] & ~marked_.words()[i]; });
  settings_->kernels->mark_priorities(view.weights(), view.waiting_since(), now_, least, words);
  for_each_bit(view.awake().summary(), [&](std::uint32_t i) { marked_.words()[i] |= words[i]; });
}

// Lists the slots with a debt in this range, largest first, by a counting sort.
void Scheduler::rank(float least, float below) {
  mark(least, band_);
  const std::int32_t top = order_of(below);
  const unsigned shift = bit_width(static_cast<std::uint32_t>(top - order_of(least)) / kRanks);
  std::array<std::uint32_t, kRanks + 1> starts{};
  std::size_t count = 0;
  band_.for_each([&](SlotIndex slot) {
    prefetch_memory(view_->slots() + slot);
    slots_[count++] = slot;
  });
  // In separate passes, so that no load waits for a store whose address is not yet known.
  std::ranges::transform(std::span(slots_).first(count), ranks_.begin(), [&](SlotIndex slot) {
    return static_cast<std::uint8_t>(std::max(top - order_of(debt(slot)), 0) >> shift);
  });
  for (const std::uint8_t rank : std::span(ranks_).first(count)) ++starts[rank + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  ranked_.resize(count);
  for (std::size_t i = 0; i < count; ++i) ranked_[starts[ranks_[i]]++] = slots_[i];
}

inline Scheduler::Result Scheduler::offer(SlotIndex slot, std::size_t room) {
  if (taken_.test(slot)) return Result::Idle;
  const std::size_t place = count_;
  const Result result = take(slot, room);
  if (count_ != place) {
    taken_.set(slot);
    places_[slot] = static_cast<std::uint32_t>(place);
  }
  return result;
}

// The largest debt always goes, so that nothing starves whatever its size.
void Scheduler::offer_largest() {
  for (const SlotIndex slot : ranked_) {
    if (offer(slot, room_) != Result::Idle && !(*view_)[slot].has(Slot::kLarge)) break;
  }
}

// Objects that events are waiting for go before others, since each holds up all later events.
void Scheduler::offer_awaited() {
  const std::size_t room = half_of_the_rest();
  bool first = true;
  for (const rep_id id : connection_->sending.awaited.ids) {
    const SlotIndex slot = view_->find(id);
    if (slot == kNoSlot || (*view_)[slot].sent != 0) continue;
    view_->admit(slot);
    // The first may take more, or one that is larger than half would never be hastened.
    const Result result = offer(slot, std::exchange(first, false) ? room_ : room);
    if (result == Result::NoRoom && !(*view_)[slot].has(Slot::kLarge)) break;
  }
}

// The client's own objects go before others, up to half.
void Scheduler::offer_owned() {
  const std::size_t own_room = std::min(room_, spent_ + room_ / 2);
  std::size_t count = 0;
  view_->awake().for_each_in(view_->owned(), [&](SlotIndex slot) { slots_[count++] = slot; });
  const std::span<SlotIndex> owned = std::span(slots_).first(count);
  std::ranges::sort(owned, {}, [&](SlotIndex slot) { return std::pair(-debt(slot), slot); });
  for (const SlotIndex slot : owned) {
    if (offer(slot, own_room) == Result::NoRoom && !(*view_)[slot].has(Slot::kLarge)) break;
  }
}

// Slots that are taken by urgency come in no order of memory, so the cache misses of several are made to overlap.
void Scheduler::prefetch_slots(std::span<const SlotIndex> slots) const {
  const UpdateCache::Finder finder = cache_->finder();
  for (const SlotIndex slot : slots) {
    const Slot& state = (*view_)[slot];
    if (state.has(Slot::kLeaving)) continue;
    prefetch_memory(&finder.line(finder.tag(state.object, state.sent, state.confirmed)).tag);
    store_->prefetch_place(state.object);
    store_->prefetch_changed(state.object);
  }
  for (const SlotIndex slot : slots) {
    const Slot& state = (*view_)[slot];
    if (!state.has(Slot::kLeaving)) store_->record(state.object).prefetch();
  }
}

// Stops at the first that does not fit, or with `only_one` at the first that does. A slot that turns out not to be due,
// or that waits for a lane, stays awake and competes by its debt from then on.
void Scheduler::offer_deferred(std::size_t room, bool only_one) {
  DeferredUpdates& deferred = *connection_->sending.contest.deferred;
  std::array<DeferredUpdates::Key, kMostDrawnAtOnce> keys{};
  std::array<SlotIndex, kMostDrawnAtOnce> slots{};
  while (view_->deferred_count() != 0) {
    const std::size_t likely_to_fit = only_one ? 1 : 1 + (room - std::min(room, spent_)) / kBitsOfLargeUpdate;
    const std::size_t count = std::min({likely_to_fit, kMostDrawnAtOnce, std::size_t{view_->deferred_count()}});
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = deferred.pop(*view_);
      slots[i] = DeferredUpdates::slot_of(keys[i]);
    }
    prefetch_slots(std::span(slots).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      const Result result = offer(slots[i], room);
      if (result == Result::NoRoom && !(*view_)[slots[i]].has(Slot::kLarge)) {
        // In reverse, so that the queue of the one that did not fit goes first next time.
        for (std::size_t end = count; end > i; --end) deferred.put_back(*view_, keys[end - 1]);
        return;
      }
      if (result != Result::Taken) {
        view_->waiting_since(slots[i]) = now_ - 1;
        continue;
      }
      drawn_.push_back(keys[i]);
      if (only_one) return;
    }
  }
}

// Once in each attempt, before the debts have their turn.
void Scheduler::offer_favoured() {
  if (std::exchange(favoured_, true)) return;
  offer_owned();
  offer_awaited();
  // A deferred update that went first counts towards this half.
  offer_deferred(half_of_the_rest() - drawn_first_ / 2);
}

// Debts well above the last cut nearly always fit, so they are taken without ranking. False unless all do, and so the
// largest is among them.
bool Scheduler::take_sure(float least) {
  offer_favoured();
  mark(least, band_);
  const std::span<std::uint64_t> words = band_.words();
  for_each_bit(view_->awake().summary(), [&](std::uint32_t i) { words[i] &= ~taken_.words()[i]; });
  const std::size_t first = count_;
  const bool fitted = take_all(words);
  float& margin = connection_->sending.contest.margin;
  margin = std::clamp(margin * (fitted ? 0.97F : 1.5F), kLeastMargin, kMostMargin);
  sure_ = std::span(singles_).subspan(first, count_ - first);
  return fitted && count_ != first;
}

// False once the room is full.
bool Scheduler::take_ranked(float least, float below) {
  rank(least, below);
  if (spent_ == 0) offer_largest();
  offer_favoured();
  for (std::size_t i = 0; i < ranked_.size(); ++i) {
    if (i % kPrefetchedAtOnce == 0)
      prefetch_slots(std::span(ranked_).subspan(i, std::min(kPrefetchedAtOnce, ranked_.size() - i)));
    const SlotIndex slot = ranked_[i];
    if (offer(slot, room_) != Result::NoRoom) continue;
    all_fitted_ = false;
    // One that waits for a lane says nothing about the room.
    if ((*view_)[slot].has(Slot::kLarge)) continue;
    connection_->sending.contest.cutoff = debt(slot);
    if (++misses_ == kMostMisses) return false;
  }
  return true;
}

bool Scheduler::take_by_debt() {
  View& view = *view_;
  StateSendState& sending = connection_->sending;
  weigh();
  places_.resize(std::max<std::size_t>(places_.size(), view.size()));
  ranks_.resize(places_.size());
  const auto start_again = [&] {
    reset();
    for (BitSet* slots : {&taken_, &marked_, &band_}) slots->assign(view.size());
    sure_ = {};
    misses_ = 0;
    all_fitted_ = true;
    favoured_ = false;
    for (; !drawn_.empty(); drawn_.pop_back()) sending.contest.deferred->put_back(view, drawn_.back());
    // In every other send a deferred update goes first, or one that needs over half of the room would never go.
    if (sending.contest.sends % 2 == 0) offer_deferred(room_, true);
    drawn_first_ = spent_;
  };
  drawn_.clear();
  start_again();

  const float cut = std::exchange(sending.contest.cutoff, 0);
  float below = cut * (1 + sending.contest.margin);
  if (cut == 0 || !take_sure(below)) {
    start_again();
    below = INFINITY;
  }
  // Debts a little below the last cut usually fill the room, and then the rest are never looked at.
  for (const float least : {cut * (1 - sending.contest.margin), 0.5F * cut * (1 - sending.contest.margin), -INFINITY}) {
    if (least != 0 && !take_ranked(least, std::exchange(below, least))) break;
  }
  if (misses_ != kMostMisses) offer_deferred(room_);
  for (const ScheduledUpdate& entry : grouped_) view.waiting_since(entry.slot) = now_;
  sort_singles();
  return all_fitted_;
}

// A slot that slept keeps its old stamp, so when it wakes it goes soon, once.
void Scheduler::sort_singles() {
  ScheduledUpdate* next = sorted_.data();
  auto sure = sure_.begin();
  taken_.for_each([&](SlotIndex slot) {
    while (sure != sure_.end() && sure->slot < slot) *next++ = *sure++;
    *next++ = singles_[places_[slot]];
  });
  std::copy(sure, sure_.end(), next);
  singles_.swap(sorted_);
  for (const ScheduledUpdate& entry : singles().entries) view_->waiting_since(entry.slot) = now_;
}

}  // namespace replicate::impl
