#pragma once

#include <array>
#include <vector>

#include "host/replication/view.h"

namespace replicate::impl {

// Keeps a flood from crowding out the objects that a client is already following.
//
// Debts share the budget among all that wait. So if 20,000 objects came into view at once, a moving one would get one
// share in 20,000. Instead, slots that fall due in numbers are deferred: they wait here, nearest and most important
// first, and the scheduler draws on them for half of its room and for whatever the others leave.
//
// There are four queues, which take turns, so that a flood of one kind does not hold up the others: for the client's
// own objects, and for other objects that leave, that enter and that end a rest.
class DeferredUpdates {
 public:
  // A sort key; the largest goes first. Its high half is the bits of the urgency, a float that is never negative and so
  // sorts as an integer. Its low half is the slot with its bits inverted, so that the lower slot wins a tie.
  using Key = std::uint64_t;
  static SlotIndex slot_of(Key key) { return ~static_cast<SlotIndex>(key); }

  // Clients that are flooded in the same tick pass different phases, so that they are not reordered in the same tick.
  explicit DeferredUpdates(std::uint64_t phase)
      : sends_in_this_order_(static_cast<std::uint32_t>(phase % kLeastSendsBetweenReordering)) {}

  // Weights drift as viewpoints move. A long queue is reordered less often, so that the cost for each send is bounded.
  bool is_due_for_reordering(const View& view) const {
    return sends_in_this_order_ >= kLeastSendsBetweenReordering + view.deferred_count() / 256;
  }
  // Call before each contested choice, with fresh weights for the slots that have woken. With `reorder`, the deferred
  // slots have fresh weights too.
  void collect(View& view, Stamp now, bool reorder);
  // Call after a choice that filled the room.
  void note_full_send(std::size_t updates) { updates_ = std::max<std::size_t>(updates, 1); }

  // Wakes the next slot and returns its key. There must be one.
  Key pop(View& view);
  // Undoes a `pop`: the slot is deferred again with the same key, and its queue goes first next time.
  void put_back(View& view, Key key);

 private:
  static constexpr std::size_t kQueues = 4;
  static constexpr std::uint32_t kLeastSendsBetweenReordering = 16;

  struct Queue {
    std::vector<Key> heap;  // With slots that are no longer deferred, which are skipped.
    std::size_t peak = 0;   // The most that the heap has held since it was last empty.
  };

  static std::size_t queue_for(const Slot& slot);
  void push(const View& view, SlotIndex slot, Stamp now);

  std::array<Queue, kQueues> queues_;
  std::size_t turn_ = 0;
  std::size_t updates_ = 64;  // In the last send that was full, or a guess.
  std::uint32_t sends_in_this_order_;
};

}  // namespace replicate::impl
