#pragma once

#include <array>
#include <vector>

#include "host/view.h"

namespace replicate::impl {

// Keeps a flood from crowding out the objects that a client is already following.
//
// Debts share the budget among all that wait. So if 20,000 objects came into view at once, a moving one would get one
// share in 20,000. Instead only about one send's worth of the newly due slots is let in to compete, and the rest are
// deferred, nearest and most important first. There are four queues, so that a flood of one kind does not hold up the
// others: for the client's own objects, and for other objects that leave, that enter and that end a rest.
class DeferredUpdates {
 public:
  // Weights drift as viewpoints move. A long queue is reordered less often, so that the cost for each send is bounded.
  bool is_due_for_reordering(const View& view) const {
    return sends_in_this_order_ >= 16 + view.deferred_count() / 256;
  }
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

  Queue& queue_for(const Slot& slot);
  float urgency(const View& view, const Queue& queue, SlotIndex slot, Stamp now) const;
  void rebuild(View& view, Stamp now);
  void regulate(View& view, Queue& queue, std::size_t window, Stamp now) const;

  std::array<Queue, 4> queues_;
  std::size_t window_ = kMaxSlots;  // How many of each queue may compete. In the first send, all may.
  std::size_t updates_ = 1;         // In the last send that was full.
  std::uint32_t sends_in_this_order_ = 0;
  bool all_fitted_ = false;
};

}  // namespace replicate::impl
