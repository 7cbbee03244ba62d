#include "host/replication/scheduler.h"

#include <array>
#include <cmath>

namespace replicate::impl {
namespace {

// An update that does not fit may be followed by a smaller one that does. After so many, the room counts as full.
constexpr int kMostRejections = 4;
// Postponed slots are drawn in batches, of as many as would fit if each update were this large. Few are larger.
constexpr std::size_t kBitsOfLargeUpdate = 1024;
constexpr std::size_t kMostDrawnAtOnce = 32;
constexpr std::size_t kPrefetchedAtOnce = 16;
// The bounds of Contest::margin.
constexpr float kLeastMargin = 0.01F;
constexpr float kMostMargin = 0.5F;

}  // namespace

const Selection& Scheduler::choose(Connection& connection, UpdateCache& cache, Stamp now, std::size_t bits) {
  connection_ = &connection;
  now_ = now;
  collector_.start(connection, cache, now, bits);
  if (!view().contested() && !collector_.add_all(view().awake().words())) begin_contest();
  if (view().contested()) {
    choose_by_priority();
    view().forget_woken();
    if (attempt_.all_fitted && view().postponed_count() == 0) {
      view().end_contest();
      contest().postponed.reset();
    } else {
      contest().postponed->note_full_send(collector_.selection().size());
    }
  }
  connection.sending.last_send = now;
  return collector_.selection();
}

void Scheduler::trim(std::size_t view_size) {
  collector_.trim(view_size);
  accumulator_.trim(view_size);
  sorter_.trim(view_size);
  trim_scratch(owned_);
}

void Scheduler::begin_contest() {
  view().begin_contest(now_, connection_->sending.last_send);
  contest() = {
      .since = now_ - 1, .margin = contest().margin, .postponed = std::make_unique<PostponedUpdates>(connection_->id)};
}

// Sorting every waiting slot would be slow, but the cutoff moves little from one send to the next. So the slots well
// above the last cutoff are added without sorting, and only a narrow band round it is ranked. That usually fills the
// room, and then the slots below the band are never looked at.
void Scheduler::choose_by_priority() {
  accumulator_.start(*connection_, now_);
  drawn_.clear();
  begin_attempt();
  const float cutoff = std::exchange(contest().cutoff, 0);
  float below = cutoff * (1 + contest().margin);
  if (cutoff == 0 || !offer_all_above(below)) {
    begin_attempt();
    below = INFINITY;
  }
  const float band = cutoff * (1 - contest().margin);
  for (const float least : {band, 0.5F * band, -INFINITY}) {
    if (least != 0 && !offer_ranked(least, std::exchange(below, least))) break;
  }
  if (attempt_.rejections != kMostRejections) offer_postponed(budget().room());

  Selection& selection = collector_.selection();
  sorter_.sort(selection);
  view().reset_accumulated({selection.grouped}, now_);
  view().reset_accumulated(selection.ungrouped(), now_);
}

void Scheduler::begin_attempt() {
  collector_.clear();
  accumulator_.clear();
  sorter_.clear(view());
  attempt_ = {};
  for (; !drawn_.empty(); drawn_.pop_back()) contest().postponed->put_back(view(), drawn_.back());
  // Unless a postponed update sometimes went first, one that needs over half of the room would never go.
  if (contest().sends % 2 == 0) offer_postponed(budget().room(), true);
  attempt_.first_postponed_bits = budget().spent();
}

// Returns false if these slots do not all fit, or if there are none. In either case the slot with the highest priority
// may be missing from the selection, and the caller must begin again. The margin widens after a failure, and narrows
// slowly otherwise.
bool Scheduler::offer_all_above(float least) {
  offer_preferred();
  const std::span<std::uint64_t> words = accumulator_.find_above(least).words();
  for_each_bit(view().awake().summary(), [&](std::uint32_t i) { words[i] &= ~sorter_.noted().words()[i]; });
  const Selection& selection = collector_.selection();
  const std::size_t first = selection.single_count;
  const bool fitted = collector_.add_all(words);
  contest().margin = std::clamp(contest().margin * (fitted ? 0.97F : 1.5F), kLeastMargin, kMostMargin);
  sorter_.note_in_order(selection.singles_from(first));
  return fitted && selection.ungrouped_count() != first;
}

// Offers the slots whose accumulated priority lies in this range, highest first. Returns false once the room is full.
bool Scheduler::offer_ranked(float least, float below) {
  const std::span<const SlotIndex> ranked = accumulator_.rank(least, below);
  // The highest goes before the preferred slots take their shares, so that no update starves because of its size.
  if (budget().spent() == 0) {
    for (const SlotIndex slot : ranked) {
      if (offer(slot, budget().room()) != Result::Skipped && !view()[slot].has(Slot::kLarge)) break;
    }
  }
  offer_preferred();
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    if (i % kPrefetchedAtOnce == 0)
      collector_.prefetch(ranked.subspan(i, std::min(kPrefetchedAtOnce, ranked.size() - i)));
    const Result result = offer(ranked[i], budget().room());
    if (result != Result::NoRoom) continue;
    attempt_.all_fitted = false;
    if (!lacks_bits(result, ranked[i])) continue;
    contest().cutoff = view().accumulated(ranked[i], now_);
    if (++attempt_.rejections == kMostRejections) return false;
  }
  return true;
}

// Only the first call in an attempt does anything.
void Scheduler::offer_preferred() {
  if (std::exchange(attempt_.offered_preferred, true)) return;
  offer_owned();
  offer_awaited();
  // A postponed update that went first counts towards this half.
  offer_postponed(budget().half_of_the_rest() - attempt_.first_postponed_bits / 2);
}

void Scheduler::offer_owned() {
  const std::size_t limit = std::min(budget().room(), budget().spent() + budget().room() / 2);
  owned_.clear();
  view().awake().for_each_in(view().preferred(), [&](SlotIndex slot) { owned_.push_back(slot); });
  std::ranges::sort(owned_, {}, [&](SlotIndex slot) {
    return std::tuple(!view()[slot].has(Slot::kOwner), -view().accumulated(slot, now_), slot);
  });
  for (const SlotIndex slot : owned_) {
    if (lacks_bits(offer(slot, limit), slot)) break;
  }
}

// Events arrive in order, so an object that one of them is waiting for holds up all later events.
void Scheduler::offer_awaited() {
  const std::size_t limit = budget().half_of_the_rest();
  bool first = true;
  // Offering a child may add its parent to the list.
  const std::vector<rep_id>& awaited = connection_->sending.awaited.ids;
  for (std::size_t next = 0; next != awaited.size();) {
    const SlotIndex slot = view().find(awaited[next++]);
    if (slot == kNoSlot || (view()[slot].sent != 0 && !view().is_required(slot))) continue;
    view().reinstate(slot);
    // The first may take more than half, or an update that needs more would never get this preference.
    if (lacks_bits(offer(slot, std::exchange(first, false) ? budget().room() : limit), slot)) break;
  }
}

// Draws on the postponed slots until one does not fit, or with `only_one` until one does. A slot that turns out not to
// be due, or that must wait for a lane, stays awake and competes by its accumulated priority from then on.
void Scheduler::offer_postponed(std::size_t limit, bool only_one) {
  PostponedUpdates& postponed = *contest().postponed;
  std::array<PostponedUpdates::Key, kMostDrawnAtOnce> keys{};
  std::array<SlotIndex, kMostDrawnAtOnce> slots{};
  while (view().postponed_count() != 0) {
    const std::size_t left = limit - std::min(limit, budget().spent());
    const std::size_t likely_to_fit = only_one ? 1 : 1 + left / kBitsOfLargeUpdate;
    const std::size_t count = std::min({likely_to_fit, kMostDrawnAtOnce, std::size_t{view().postponed_count()}});
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = postponed.pop(view());
      slots[i] = PostponedUpdates::slot_of(keys[i]);
    }
    collector_.prefetch(std::span(slots).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      const Result result = offer(slots[i], limit);
      if (lacks_bits(result, slots[i])) {
        // They go back in reverse, so that the queue of the one that did not fit has the first turn next time.
        for (std::size_t end = count; end > i; --end) postponed.put_back(view(), keys[end - 1]);
        return;
      }
      if (result != Result::Added) {
        view().waiting_since(slots[i]) = now_ - 1;
        continue;
      }
      drawn_.push_back(keys[i]);
      if (only_one) return;
    }
  }
}

// A slot may be offered by several steps, and is added only once.
inline Scheduler::Result Scheduler::offer(SlotIndex slot, std::size_t limit) {
  if (sorter_.noted().test(slot)) return Result::Skipped;
  const std::size_t place = collector_.selection().single_count;
  const Result result = collector_.add(slot, limit);
  if (collector_.selection().single_count != place) sorter_.note(slot, place);
  return result;
}

}  // namespace replicate::impl
