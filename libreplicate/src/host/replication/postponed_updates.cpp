#include "host/replication/postponed_updates.h"

#include <algorithm>
#include <bit>

#include "base/trim.h"

namespace replicate::impl {
namespace {

// Does the work of std::pop_heap, which mispredicts a branch at every other level.
std::uint64_t pop_largest(std::vector<std::uint64_t>& heap) {
  const std::uint64_t largest = heap.front();
  std::size_t hole = 0;
  for (std::size_t child = 1; child + 1 < heap.size(); child = 2 * hole + 1) {
    child += heap[child] < heap[child + 1] ? 1 : 0;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = heap.back();
  std::push_heap(heap.begin(), heap.begin() + static_cast<std::ptrdiff_t>(hole) + 1);
  heap.pop_back();
  return largest;
}

}  // namespace

std::size_t PostponedUpdates::queue_for(const Slot& slot) {
  if (slot.has(Slot::kOwner)) return 0;
  if (slot.has(Slot::kLeaving)) return 1;
  return slot.confirmed == 0 ? 2 : 3;
}

// A slot's urgency is the accumulated priority that it will have after twice the time that its queue takes to drain. So
// within one flood weight counts for more than age, and yet nothing waits for ever.
void PostponedUpdates::push(const View& view, SlotIndex slot, Stamp now) {
  Queue& queue = queues_[queue_for(view[slot])];
  const auto head_start = static_cast<Stamp>(2 * queue.peak / updates_);
  const float urgency = std::max(0.0F, view.accumulated(slot, now + head_start));
  queue.heap.push_back(Key{std::bit_cast<std::uint32_t>(urgency)} << 32U | ~slot);
  std::push_heap(queue.heap.begin(), queue.heap.end());
}

void PostponedUpdates::collect(View& view, Stamp now, bool reorder) {
  sends_in_this_order_ = reorder ? 0 : sends_in_this_order_ + 1;
  if (reorder) {
    for (Queue& queue : queues_) queue.heap.clear();
    view.postponed().for_each([&](SlotIndex slot) { push(view, slot, now); });
    for (Queue& queue : queues_) trim_scratch(queue.heap);
  }
  std::array<std::size_t, kQueues> woken{};
  view.awake().for_each_in(view.woken(), [&](SlotIndex slot) { ++woken[queue_for(view[slot])]; });
  for (std::size_t i = 0; i < kQueues; ++i) {
    Queue& queue = queues_[i];
    // A few slots at a time are no flood, and compete by accumulated priority like the rest.
    if (queue.heap.empty() && woken[i] <= updates_ / 16) woken[i] = 0;
    queue.peak = queue.heap.empty() ? woken[i] : std::max(queue.peak, queue.heap.size() + woken[i]);
  }
  if (woken == decltype(woken){}) return;
  view.awake().for_each_in(view.woken(), [&](SlotIndex slot) {
    if (woken[queue_for(view[slot])] == 0) return;
    view.postpone(slot);
    push(view, slot, now);
  });
}

PostponedUpdates::Key PostponedUpdates::pop(View& view) {
  while (true) {
    std::vector<Key>& heap = queues_[turn_].heap;
    turn_ = (turn_ + 1) % kQueues;
    while (!heap.empty()) {
      const Key key = pop_largest(heap);
      const SlotIndex slot = slot_of(key);
      // A released slot is never postponed, so `in_use`, which would miss the cache, is not needed.
      if (slot >= view.size() || !view.postponed().test(slot)) continue;
      view.reinstate(slot);
      return key;
    }
  }
}

void PostponedUpdates::put_back(View& view, Key key) {
  view.postpone(slot_of(key));
  turn_ = queue_for(view[slot_of(key)]);
  queues_[turn_].heap.push_back(key);
  std::ranges::push_heap(queues_[turn_].heap);
}

}  // namespace replicate::impl
