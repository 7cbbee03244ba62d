// Turns slots into encoded updates, for the scheduler. The scheduler says which slots to try, and in what order. For
// each, the collector finds whether it has anything to send, gets that from the UpdateCache, and adds it to the
// selection if the BitBudget allows. An update that no packet could hold goes to the TransferBuilder instead.
#pragma once

#include <span>
#include <vector>

#include "host/replication/annotator.h"
#include "host/replication/bit_budget.h"
#include "host/replication/selection.h"
#include "host/replication/steady_collector.h"
#include "host/replication/transfer_builder.h"
#include "host/replication/update_cache.h"
#include "host/session/connection.h"
#include "host/settings.h"

namespace replicate::impl {

class UpdateCollector {
 public:
  enum class Result : std::uint8_t {
    Skipped,  // The slot has nothing to put in the selection, though it may have started a transfer.
    Added,
    NoRoom,  // With Slot::kLarge set, it is a lane that the slot lacks, and not bits.
  };

  UpdateCollector(const Store& store, const VisibilityRules& visibility, const HostSettings& settings,
                  const UsualDeltas& usual, TransferBuilder& transfers)
      : store_(&store),
        settings_(&settings),
        transfers_(&transfers),
        steady_(store, usual),
        annotator_(store, visibility, settings) {}

  // Begins one client's send, with an empty selection. `bits` includes the overhead of the packets.
  void start(Connection& connection, UpdateCache& cache, Stamp now, std::size_t bits);
  // Empties the selection, for another attempt. Transfers that have started carry on.
  void clear();

  // Adds the slot's update, or its whole group's, unless that would bring the spending above `limit`.
  Result add(SlotIndex slot, std::size_t limit);
  // Adds many slots, far faster than one by one, and in order. `slots` has a bit for each, and they must be awake. If
  // they do not all fit it returns false, and the caller must call `clear`. An attempt may call it once.
  bool add_all(std::span<const std::uint64_t> slots);
  // A hint that `add` is about to be called for these slots.
  void prefetch(std::span<const SlotIndex> slots) const;

  const BitBudget& budget() const { return budget_; }
  Selection& selection() { return selection_; }
  // Gives back the memory that views of this size do not need.
  void trim(std::size_t view_size);

 private:
  std::size_t copy_updates(std::span<const std::uint64_t> slots);
  std::size_t copy_predicted_updates(std::span<const std::uint64_t> slots);
  std::size_t encode_misses(std::size_t count);
  bool add_misses_one_by_one(std::size_t count);

  EncodedUpdate find_cached(const Slot& state) const;
  Result add_by_slow_path(SlotIndex slot, std::size_t limit);
  Result add_single(const EncodedUpdate& encoded, SlotIndex slot, Stamp base, std::size_t limit);
  Result add_group(SlotIndex slot, std::size_t limit);
  Result start_transfer(std::span<ScheduledUpdate> updates);
  bool is_due(SlotIndex slot);
  bool repeats_mark(SlotIndex slot) const;
  DeltaSpec spec_of(SlotIndex slot) const;
  bool seems_too_large(SlotIndex slot);
  EncodedUpdate encode(SlotIndex slot, Stamp base) { return encode(slot, base, view_->held_samples(slot)); }
  EncodedUpdate encode(SlotIndex slot, Stamp base, HeldSamples held);

  const Store* store_;
  const HostSettings* settings_;
  TransferBuilder* transfers_;
  SteadyCollector steady_;
  Annotator annotator_;

  Connection* connection_ = nullptr;
  View* view_ = nullptr;
  UpdateCache* cache_ = nullptr;
  Stamp now_ = 0;
  BitBudget budget_;
  Selection selection_;
  std::vector<std::uint32_t> misses_;  // During `add_all`, the places among the singles that lack their updates.
};

}  // namespace replicate::impl
