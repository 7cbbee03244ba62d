#include "host/deferred_updates.h"

#include <algorithm>

#include "base/trim.h"

namespace replicate::impl {

// A debt with a head start of roughly twice the time that the queue takes to drain. So within one flood weight decides
// more than age does, and yet nothing waits for ever.
float DeferredUpdates::urgency(const View& view, const Queue& queue, SlotIndex slot, Stamp now) const {
  const auto head_start = static_cast<Stamp>(2 * queue.peak / updates_);
  return debt_of(view.weights()[slot], view.waiting_since()[slot], now + head_start);
}

DeferredUpdates::Queue& DeferredUpdates::queue_for(const Slot& slot) {
  if (slot.has(Slot::kOwner)) return queues_[0];
  return queues_[slot.has(Slot::kLeaving) ? 1 : slot.confirmed == 0 ? 2 : 3];
}

void DeferredUpdates::rebuild(View& view, Stamp now) {
  for (Queue& queue : queues_) queue.heap.clear();
  view.deferred().for_each([&](SlotIndex slot) {
    Queue& queue = queue_for(view[slot]);
    queue.heap.push_back({urgency(view, queue, slot, now), slot});
  });
  for (Queue& queue : queues_) {
    std::make_heap(queue.heap.begin(), queue.heap.end());
    trim_scratch(queue.heap, queue.admitted);
  }
}

void DeferredUpdates::regulate(View& view, Stamp now, bool reorder) {
  if (reorder) rebuild(view, now);
  sends_in_this_order_ = reorder ? 0 : sends_in_this_order_ + 1;
  for (Queue& queue : queues_) {
    // One that waits for a lane takes no room meanwhile.
    std::erase_if(queue.admitted, [&](Admitted each) {
      return all_fitted_ || !view.in_use(each.slot) || !view.awake().test(each.slot) || view.woken().test(each.slot) ||
             view.waiting_since(each.slot) != each.since || view[each.slot].has(Slot::kLarge);
    });
  }
  view.awake().for_each_in(view.woken(), [&](SlotIndex slot) {
    queue_for(view[slot]).admitted.push_back({slot, view.waiting_since(slot)});
  });
  std::size_t admitted = 0;
  for (const Queue& queue : queues_) admitted += queue.admitted.size();
  // Among many that are followed, as many again may compete, so that a queue gets about half of the budget.
  const bool all_may = view.deferred_count() == 0 && admitted <= window_;
  const std::size_t window = all_may ? window_ : std::max(window_, view.awake().count() - admitted);
  for (Queue& queue : queues_) regulate(view, queue, window, now);
}

void DeferredUpdates::regulate(View& view, Queue& queue, std::size_t window, Stamp now) const {
  if (queue.heap.empty()) {
    queue.peak = 0;
    if (queue.admitted.size() <= window) return;
  }
  // Those that have just woken must take their turn in the queue, and so must all if far too many are in.
  queue.peak = std::max(queue.peak, queue.heap.size() + queue.admitted.size());
  const auto is_old = [&](Admitted each) { return !view.woken().test(each.slot); };
  const bool far_too_many = static_cast<std::size_t>(std::ranges::count_if(queue.admitted, is_old)) > 2 * window;
  std::erase_if(queue.admitted, [&](Admitted each) {
    if (is_old(each) && !far_too_many) return false;
    if (!is_old(each)) view.waiting_since(each.slot) = now - 1;
    view.defer(each.slot);
    queue.heap.push_back({urgency(view, queue, each.slot, now), each.slot});
    std::push_heap(queue.heap.begin(), queue.heap.end());
    return true;
  });
  while (queue.admitted.size() < window && !queue.heap.empty()) {
    std::pop_heap(queue.heap.begin(), queue.heap.end());
    const SlotIndex slot = queue.heap.back().slot;
    queue.heap.pop_back();
    if (!view.in_use(slot) || !view.deferred().test(slot)) continue;
    view.admit(slot);
    view.waiting_since(slot) = now - 1;
    queue.admitted.push_back({slot, now - 1});
  }
}

void DeferredUpdates::note_choice(std::size_t updates, bool all_fitted) {
  all_fitted_ = all_fitted;
  if (!all_fitted) updates_ = std::max<std::size_t>(updates, 1);
  window_ = all_fitted ? std::min<std::size_t>(4 * window_, kMaxSlots) : updates + updates / 4 + kLeastWindow;
}

}  // namespace replicate::impl
