#pragma once

#include <array>
#include <vector>

#include "host/view.h"

namespace replicate::impl {

// Keeps a flood from crowding out the objects that a client is already following.
//
// Debts share the budget among all that wait. So if 20,000 objects came into view at once, a moving one would get one
// share in 20,000. Instead only about one send's worth of the newly due slots is let in to compete, and the rest are
// deferred, nearest and most important first. Objects that enter, leave and end a rest each have a queue of their own,
// so that a flood of one kind does not hold up the others.
class Backlog {
 public:
  // Call before each contested choice, with fresh weights for the slots that have woken. With `reorder`, the deferred
  // slots have fresh weights too.
  void regulate(View& view, Stamp now, bool reorder);
  // Call after it.
  void note_choice(std::size_t updates, bool all_fitted);

 private:
  static constexpr std::size_t kLeastWindow = 16;

  struct Deferred {
    float urgency = 0;
    SlotIndex slot = 0;

    bool operator<(const Deferred& other) const {
      return urgency != other.urgency ? urgency < other.urgency : slot > other.slot;
    }
  };

  struct Admitted {
    SlotIndex slot = 0;
    Stamp since = 0;  // Its `waiting_since`, which changes when it is sent.
  };

  struct Queue {
    std::vector<Deferred> heap;  // With slots that are no longer deferred, which are skipped.
    std::vector<Admitted> admitted;
    std::size_t peak = 0;  // The most that the heap has held since it was last empty.
  };

  Queue& queue_for(const Slot& slot) { return queues_[slot.has(Slot::kLeaving) ? 0 : slot.confirmed == 0 ? 1 : 2]; }
  static float urgency(const View& view, const Queue& queue, SlotIndex slot, Stamp now);
  void rebuild(View& view, Stamp now);
  static void regulate(View& view, Queue& queue, std::size_t window, Stamp now);

  std::array<Queue, 3> queues_;
  std::size_t window_ = kMaxSlots;  // How many of each queue may compete. In the first send, all may.
  bool all_fitted_ = false;
};

}  // namespace replicate::impl
