// Keeps a flood of newly due objects from crowding out the objects that a client is already following. It is used only
// in sends whose budget is contested: PriorityAccumulator fills it, and the scheduler draws on it.
#pragma once

#include <array>
#include <vector>

#include "host/replication/view.h"

namespace replicate::impl {

// Accumulated priority shares the budget among all that wait. So if 20,000 objects came into view at once, a moving one
// would get one share in 20,000. Instead, slots that fall due in great numbers are postponed: they wait here, nearest
// and most important first. The scheduler draws on them for half of its room, and for whatever the others leave.
//
// There are four queues, which take turns so that a flood of one kind does not hold up the others. One is for the
// client's own objects. The rest are for other objects that leave, that enter, and that change after a rest.
class PostponedUpdates {
 public:
  // A sort key; the largest goes first. Its high half is the bits of the urgency, a float that is never negative and so
  // sorts as an integer. Its low half is the slot with its bits inverted, so that the lower slot wins a tie.
  using Key = std::uint64_t;
  static SlotIndex slot_of(Key key) { return ~static_cast<SlotIndex>(key); }

  // Each client passes a different `phase`, so that clients that are flooded in the same tick do not all reorder their
  // queues in the same tick.
  explicit PostponedUpdates(std::uint64_t phase)
      : sends_in_this_order_(static_cast<std::uint32_t>(phase % kLeastSendsBetweenReordering)) {}

  // Weights drift as viewpoints move. A long queue is reordered less often, so that the cost for each send is bounded.
  bool is_due_for_reordering(const View& view) const {
    return sends_in_this_order_ >= kLeastSendsBetweenReordering + view.postponed_count() / 256;
  }
  // Postpones the slots that have woken since the last send, if they are many. Their weights must be fresh. With
  // `reorder` it also sorts the queues again, and then the postponed slots' weights must be fresh too.
  void collect(View& view, Stamp now, bool reorder);
  // Call it after a send that filled the room, with the number of updates that it held.
  void note_full_send(std::size_t updates) { updates_ = std::max<std::size_t>(updates, 1); }

  // Wakes the most urgent slot of the next queue, and returns its key. There must be one.
  Key pop(View& view);
  // Undoes a `pop`: the slot is postponed again with the same key, and its queue goes first next time.
  void put_back(View& view, Key key);

 private:
  static constexpr std::size_t kQueues = 4;
  static constexpr std::uint32_t kLeastSendsBetweenReordering = 16;

  struct Queue {
    std::vector<Key> heap;  // It may hold slots that are no longer postponed, which `pop` skips.
    std::size_t peak = 0;   // The most that the heap has held since it was last empty.
  };

  static std::size_t queue_for(const Slot& slot);
  void push(const View& view, SlotIndex slot, Stamp now);

  std::array<Queue, kQueues> queues_;
  std::size_t turn_ = 0;      // The queue that `pop` tries first.
  std::size_t updates_ = 64;  // How many updates a full send holds. It starts as a guess.
  std::uint32_t sends_in_this_order_;
};

}  // namespace replicate::impl
