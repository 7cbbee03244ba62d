#include "host/replication/priority_accumulator.h"

#include <array>
#include <bit>
#include <numeric>

#include "codec/bits.h"

namespace replicate::impl {
namespace {

// Closeness changes slowly, so a weight need not be worked out afresh in every send.
constexpr std::uint32_t kSendsBetweenWeighing = 16;
constexpr std::size_t kBuckets = 256;

// The bits of a positive float, read as an integer, rise with its logarithm: by 2^23 for each doubling.
std::int32_t order_of(float priority) {
  return std::clamp(std::bit_cast<std::int32_t>(priority), std::bit_cast<std::int32_t>(0x1p-16F),
                    std::bit_cast<std::int32_t>(0x1p32F));
}

}  // namespace

inline void PriorityAccumulator::weigh(const Interest& interest, SlotIndex slot) {
  View& view = *view_;
  const float closeness = view[slot].has(Slot::kLeaving) ? 1 : spatial_index_->closeness(interest, view[slot].object);
  view.weight(slot) = view.priority(slot) * closeness;
  // A predicted object is due even when it has not changed. Such a mere confirmation does not get a high priority, or
  // it would keep real changes to other objects waiting.
  if (view[slot].has(Slot::kPredicted) &&
      store_->record(view[slot].object).head().changed.back() <= view[slot].confirmed) {
    view.weight(slot) = std::min(view.weight(slot), closeness);
  }
}

void PriorityAccumulator::start(Connection& connection, Stamp now) {
  view_ = &connection.view;
  now_ = now;
  View& view = *view_;
  Contest& contest = connection.sending.contest;
  const auto weigh_slot = [&](SlotIndex slot) { weigh(connection.interest, slot); };
  // The id spreads clients over the sends, so that no tick has to weigh everything for all of them.
  const bool all = contest.sends == 0 || (contest.sends + connection.id) % kSendsBetweenWeighing == 0;
  ++contest.sends;
  if (all) view.awake().for_each(weigh_slot);
  const bool reorder = contest.postponed->is_due_for_reordering(view);
  if (reorder) view.postponed().for_each(weigh_slot);
  // A slot that slept has waited since it was last sent, though no longer than the contest has lasted. So the first
  // change after a rest goes soon.
  view.awake().for_each_in(view.woken(), [&](SlotIndex slot) {
    if (!all) weigh_slot(slot);
    view.waiting_since(slot) = std::max(view.waiting_since(slot), contest.since);
  });
  contest.postponed->collect(view, now, reorder);
  unranked_.resize(std::max(unranked_.size(), view.slots_in_use() + 1));
  buckets_.resize(unranked_.size());
}

void PriorityAccumulator::clear() {
  given_.assign(view_->size());
  found_.assign(view_->size());
}

void PriorityAccumulator::trim(std::size_t view_size) {
  unranked_.resize(std::min(unranked_.size(), view_size));
  buckets_.resize(unranked_.size());
  ranked_.resize(unranked_.size());
  trim_scratch(unranked_, buckets_, ranked_);
}

BitSet& PriorityAccumulator::find_above(float least) {
  const View& view = *view_;
  const std::span<const std::uint64_t> awake = view.awake().words();
  const std::span<std::uint64_t> words = found_.words();
  std::ranges::fill(words, 0);
  for_each_bit(view.awake().summary(), [&](std::uint32_t i) { words[i] = awake[i] & ~given_.words()[i]; });
  kernels_->filter_by_priority(view.weights(), view.waiting_since(), now_, least, words);
  for_each_bit(view.awake().summary(), [&](std::uint32_t i) { given_.words()[i] |= words[i]; });
  return found_;
}

// A counting sort, with the range divided into buckets on a logarithmic scale. Within a bucket the order is by slot.
std::span<const SlotIndex> PriorityAccumulator::rank(float least, float below) {
  const std::int32_t top = order_of(below);
  const unsigned shift = bit_width(static_cast<std::uint32_t>(top - order_of(least)) / kBuckets);
  std::size_t count = 0;
  find_above(least).for_each([&](SlotIndex slot) {
    prefetch_memory(view_->slots() + slot);
    unranked_[count++] = slot;
  });
  // These are separate passes, so that no load waits for a store whose address is not yet known.
  std::ranges::transform(std::span(unranked_).first(count), buckets_.begin(), [&](SlotIndex slot) {
    return static_cast<std::uint8_t>(std::max(top - order_of(view_->accumulated(slot, now_)), 0) >> shift);
  });
  std::array<std::uint32_t, kBuckets + 1> starts{};
  for (const std::uint8_t bucket : std::span(buckets_).first(count)) ++starts[bucket + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  ranked_.resize(count);
  for (std::size_t i = 0; i < count; ++i) ranked_[starts[buckets_[i]]++] = unranked_[i];
  return ranked_;
}

}  // namespace replicate::impl
