#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "host/interest/spatial_index.h"
#include "host/replication/update_cache.h"
#include "host/session/connection.h"
#include "host/settings.h"

namespace replicate::impl {

// Whether a type with a maximum rate may be sent, so many ticks after the last time.
inline bool rate_allows(const Type& type, Stamp waited, const HostSettings& settings) {
  return settings.ignore_max_rates ||
         static_cast<float>(waited) * type.max_rate >= static_cast<float>(settings.config.tick_rate);
}

// Chooses what one client is sent in one tick: everything that is due if it fits, else the largest debts.
class Scheduler {
 public:
  // Updates in rising order of slot.
  struct Run {
    std::span<const ScheduledUpdate> entries;

    std::size_t together = 0;  // For a group, the bits that it needs in one packet.
  };

  Scheduler(const Store& store, const SpatialIndex& spatial_index, const HostSettings& settings, rep_host_stats& stats)
      : store_(&store),
        spatial_index_(&spatial_index),
        settings_(&settings),
        stats_(&stats),
        usual_paid_(store.type_count()) {}

  // `room` is in bits, with the packets' overhead. What no packet could hold is handed to the connection's transfers.
  Error choose(Connection& connection, UpdateCache& codes, Stamp now, std::size_t room);

  // The choice, until the next: single updates, which may be split between packets, and groups, which may not.
  Run singles() const { return {std::span(singles_).first(count_)}; }
  std::size_t group_count() const { return group_ends_.size(); }
  Run group(std::size_t index) const;

  // Forgets the choice, and gives back the memory that views of this size do not need.
  void trim(std::size_t view_size);

 private:
  enum class Result : std::uint8_t { Idle, Taken, NoRoom };

  struct GroupEnd {
    std::size_t entry = 0;
    std::size_t bits = 0;
  };

  void reset();
  bool take_all(std::span<const std::uint64_t> slots);
  std::size_t find_codes(std::span<const std::uint64_t> slots);
  std::size_t make_codes(std::size_t missing);
  void pay_for_masks(std::span<const ScheduledUpdate> entries);
  bool take_the_rest(std::span<const std::uint32_t> places);

  void begin_contest();
  bool take_by_debt();
  void weigh(SlotIndex slot);
  void weigh();
  void mark(float least, BitSet& slots);
  bool take_sure(float least);
  bool take_ranked(float least, float below);
  void rank(float least, float below);
  Result offer(SlotIndex slot, std::size_t room);
  void offer_largest();
  void offer_awaited();
  void offer_owned();
  void prefetch_slots(std::span<const SlotIndex> slots) const;
  void offer_deferred(std::size_t room, bool only_one = false);
  void offer_favoured();
  std::size_t half_of_the_rest() const { return std::midpoint(std::min(spent_, room_), room_); }
  float debt(SlotIndex slot) const;
  void sort_singles();

  Result take(SlotIndex slot, std::size_t room);
  Result take_unusual(SlotIndex slot, std::size_t room);
  Result take_single(const EncodedUpdate& encoded, SlotIndex slot, Stamp base, std::size_t room);
  void add_single(const EncodedUpdate& encoded, SlotIndex slot, Stamp base);
  bool fits(std::size_t cost, std::size_t room);
  Result take_group(SlotIndex slot, std::size_t room);
  Result start_transfer(std::span<const ScheduledUpdate> entries);
  bool is_due(SlotIndex slot);
  EncodedUpdate encode(SlotIndex slot, Stamp base);
  std::size_t cost_of(const EncodedUpdate& encoded);

  const Store* store_;
  const SpatialIndex* spatial_index_;
  const HostSettings* settings_;
  rep_host_stats* stats_;

  // For the choice in progress.
  Connection* connection_ = nullptr;
  View* view_ = nullptr;
  UpdateCache* cache_ = nullptr;
  Stamp now_ = 0;
  std::size_t room_ = 0;         // For updates and their runs.
  std::size_t capacity_ = 0;     // The same, of one packet.
  std::size_t surely_fits_ = 0;  // A code of this size, in one packet.
  std::size_t packets_ = 1;      // How many the room may come to.
  std::size_t spent_ = 0;        // Without the run of the singles.
  std::uint64_t attempt_ = 0;
  Error error_;
  std::vector<ScheduledUpdate> singles_;  // One for each slot in use,
  std::size_t count_ = 0;                 // with this many in use.
  std::size_t run_bound_ = 0;             // The overhead of their run, while there are no more than
  std::size_t run_bound_count_ = 0;       // this many.
  std::vector<ScheduledUpdate> grouped_;
  std::vector<GroupEnd> group_ends_;
  std::vector<std::uint64_t> usual_paid_;  // By type: the attempt that paid for its usual mask.

  // While taking by debt.
  std::span<const ScheduledUpdate> sure_;    // The singles that were taken all at once, in order.
  BitSet taken_;                             // The slots of the other singles,
  std::vector<std::uint32_t> places_;        // and by slot, where they are.
  BitSet marked_;                            // The slots that have had their turn, or are having it.
  std::vector<DeferredUpdates::Key> drawn_;  // The deferred slots that were taken.
  std::size_t drawn_first_ = 0;              // The bits of one that went before all else.
  bool favoured_ = false;
  int misses_ = 0;
  bool all_fitted_ = true;

  // Scratch.
  std::vector<SlotIndex> slots_;
  std::vector<std::uint8_t> ranks_;
  std::vector<SlotIndex> ranked_;
  BitSet band_;
  std::vector<ScheduledUpdate> sorted_;
};

}  // namespace replicate::impl
