// Chooses which objects one client is sent in one send. StateSender calls it once the client's view is up to date.
//
// If everything that is due fits the budget, everything goes. Otherwise the budget is contested, and the scheduler
// offers slots to the UpdateCollector in this order, until the room is full:
//
//   1. One postponed update, in every other send.
//   2. The client's own objects and then the others that it predicts, for up to half of the room.
//   3. Objects that events or children are waiting for, for up to half of what is left.
//   4. Postponed updates, for up to half of what is left.
//   5. All others, by accumulated priority.
//   6. More postponed updates.
//
// The slot with the highest accumulated priority is never starved by the preferred ones: if it is not sure to fit after
// them and nothing has been chosen yet, it goes first.
//
// The scheduler decides only that order. UpdateCollector encodes the updates and counts their bits, and it hands one
// that is too large for a packet to TransferBuilder.
#pragma once

#include <vector>

#include "host/replication/priority_accumulator.h"
#include "host/replication/update_collector.h"

namespace replicate::impl {

class Scheduler {
 public:
  Scheduler(const Store& store, const VisibilityRules& visibility, const SpatialIndex& spatial_index,
            const HostSettings& settings, const UsualDeltas& usual, TransferBuilder& transfers)
      : collector_(store, visibility, settings, usual, transfers),
        accumulator_(store, spatial_index, *settings.kernels) {}

  // `bits` includes the overhead of the packets. The selection lasts until the next call.
  const Selection& choose(Connection& connection, UpdateCache& cache, Stamp now, std::size_t bits);
  // Gives back the memory that views of this size do not need.
  void trim(std::size_t view_size);

 private:
  using Result = UpdateCollector::Result;

  // A contested send first guesses where the cutoff will lie. If the guess is wrong, it makes a second attempt.
  struct Attempt {
    std::size_t first_postponed_bits = 0;  // What a postponed update took that went before all else.
    bool offered_preferred = false;        // Steps 2 to 4 have been taken.
    int rejections = 0;                    // How many ranked updates have not fitted the room.
    bool all_fitted = true;
  };

  void begin_contest();
  void choose_by_priority();
  void begin_attempt();
  bool offer_all_above(float least);
  bool offer_ranked(float least, float below);
  void offer_preferred();
  void offer_owned();
  void offer_awaited();
  void offer_postponed(std::size_t limit, bool only_one = false);
  Result offer(SlotIndex slot, std::size_t limit);
  // Whether an offer failed for lack of bits. One that waits for a lane says nothing about the room.
  bool lacks_bits(Result result, SlotIndex slot) const {
    return result == Result::NoRoom && !view()[slot].has(Slot::kLarge);
  }
  View& view() const { return connection_->view; }
  Contest& contest() const { return connection_->sending.contest; }
  const BitBudget& budget() const { return collector_.budget(); }

  UpdateCollector collector_;
  PriorityAccumulator accumulator_;
  SlotSorter sorter_;
  Connection* connection_ = nullptr;
  Stamp now_ = 0;
  Attempt attempt_;
  std::vector<PostponedUpdates::Key> drawn_;  // The postponed slots that this attempt has chosen.
  std::vector<SlotIndex> owned_;              // Scratch.
};

}  // namespace replicate::impl
