#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <replicate/c/host.h>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/bit_set.h"
#include "base/fifo.h"
#include "base/index_allocator.h"
#include "base/paged_array.h"
#include "codec/state/state_writer.h"
#include "host/interest/kernels.h"
#include "host/objects/store.h"

namespace replicate::impl {

using SlotIndex = std::uint32_t;
constexpr SlotIndex kNoSlot = UINT32_MAX;

// What a client is known to hold of one object.
struct Slot {
  enum Flag : std::uint16_t {
    kTeam = 1,  // These two bits are the FieldAccess.
    kOwner = 2,
    kLeaving = 4,    // Its removal is due while `sent` is 0, and `object` means nothing.
    kDestroyed = 8,  // Why it is leaving.
    kGrouped = 16,
    kInTransfer = 32,   // A transfer carries it, and nothing else may until that ends.
    kRateLimited = 64,  // Its type has a maximum rate.
    kAtomic = 128,      // Deltas start at `confirmed`.
    kPredicted = 256,   // As atomic, and sent with every input consumed, changed or not.
    kLarge = 512,       // Too large for a packet when last tried.
    kEverSent = 1024,   // The client may hold it.
    kKnown = 2048,      // The client surely holds it, in this epoch or an earlier one.
  };
  // Slots with none of these take the short way through the scheduler.
  static constexpr std::uint16_t kSlowPath = kEverSent - 1;

  Index object = kNoIndex;
  Stamp sent = 0;
  Stamp confirmed = 0;
  std::uint16_t epoch = 0;
  std::uint16_t flags = 0;

  bool has(std::uint16_t any) const { return (flags & any) != 0; }
  void set(std::uint16_t bits, bool on = true) {
    flags = static_cast<std::uint16_t>(on ? flags | bits : flags & ~bits);
  }
  FieldAccess access() const { return static_cast<FieldAccess>(flags & (kTeam | kOwner)); }
};

// What the hot loops do not need.
struct SlotDetail {
  rep_id id = 0;
  Stamp full_sent = 0;  // The last full update.
  Stamp last_sent = 0;  // For limited slots.
  std::uint32_t group = 0;
  std::uint32_t lane = 0;         // While held.
  SlotIndex listed_at = kNoSlot;  // Its place in its group's list.
  bool bulky = false;             // While large.
  std::uint16_t type = 0;         // Its index, which outlasts the object.
  std::uint32_t ticket = 0;       // For the owner's full updates.
  Stamp entered = 0;
};

// One update in a packet whose fate is not yet known.
//
// A delta needs no epoch. Packets are settled oldest first, so one of an earlier epoch finds nothing confirmed.
struct SentUpdate {
  // These are above any stamp, and come with the slot's epoch in the low bits.
  static constexpr Stamp kFull = 2U << 30U;
  static constexpr Stamp kRemoval = 3U << 30U;

  SlotIndex slot = 0;
  Stamp base = 0;
};

struct SentCounts {
  // Of so many updates in all, the rest being deltas.
  void add_to(rep_host_stats& stats, std::size_t updates) const {
    stats.delta_updates += updates - full - removals;
    stats.full_updates += full;
    stats.removals += removals;
  }

  std::size_t full = 0;
  std::size_t removals = 0;
};

struct SlotGroup {
  // The members of which the client may lack something. A member is listed from when it wakes until it sleeps with all
  // confirmed, so one change to a large group does not cost a look at every member.
  std::vector<SlotIndex> unconfirmed;
  std::uint64_t tried = 0;  // The scheduler's mark.
};

// The objects that are relevant to one client. The wire names them by slot.
class View {
 public:
  // kNoSlot if the view is full.
  SlotIndex add(Index object, rep_id id, Stamp now);
  // Starts the removal; or if the client never heard of the object, forgets it.
  void remove(SlotIndex slot, bool destroyed);
  // Opens a new epoch, so that the next send is a full update or the removal.
  void restart(SlotIndex slot);
  void set_access(SlotIndex slot, FieldAccess access);
  void set_group(SlotIndex slot, std::uint32_t group);

  // Only awake slots are looked at. One sleeps only when it has nothing to send and its object did not change in the
  // last tick, so the host need wake it only when the object ends a rest.
  void wake(SlotIndex slot) {
    if (contested_ || grouped_count_ != 0) [[unlikely]]
      return wake_by_slow_path(slot);
    awake_.set(slot);
  }
  void sleep(SlotIndex slot) {
    awake_.reset(slot);
    if (contested_) woken_.reset(slot);
  }
  // The same, for a member of a group of which the client has confirmed everything.
  void sleep_in_group(SlotIndex slot);
  const SparseBitSet& awake() const { return awake_; }
  // While more is due than fits the budget, the view notes which of the awake slots slept at the last send.
  bool contested() const { return contested_; }
  void begin_contest(Stamp now, Stamp last_send);
  void end_contest();
  // Between contests.
  void forget_accumulated() { resize_accumulated(0); }
  const BitSet& woken() const { return woken_; }
  void forget_woken();
  // A deferred slot is not awake. Waking it has it weighed and queued afresh.
  void defer(SlotIndex slot);
  void undefer(SlotIndex slot);
  const SparseBitSet& deferred() const { return deferred_; }
  std::uint32_t deferred_count() const { return deferred_count_; }

  // Fills in what to remember of each entry, and counts the full updates and removals among them.
  void mark_sent(std::span<const ScheduledUpdate> entries, Stamp now, SentUpdate* sent, SentCounts& counts);
  void mark_delivered(std::span<const SentUpdate> updates, Stamp tick);
  void mark_lost(std::span<const SentUpdate> updates);

  SlotIndex find(rep_id id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : kNoSlot;
  }
  // In view, and not on its way out.
  bool holds(rep_id id) const {
    const SlotIndex slot = find(id);
    return slot != kNoSlot && !slots_[slot].has(Slot::kLeaving);
  }
  // Whether the client is yet to get the object, or to confirm a removal after which it may get it again.
  bool is_on_its_way(rep_id id) const {
    const SlotIndex slot = find(id);
    return slot != kNoSlot && !slots_[slot].has(slots_[slot].has(Slot::kLeaving) ? Slot::kDestroyed : Slot::kKnown);
  }
  // Whether the client has confirmed every change and every removal.
  bool is_current(const Store& store) const;
  bool in_use(SlotIndex slot) const { return slot < size() && slots_[slot].object != kNoIndex; }

  Slot& operator[](SlotIndex slot) { return slots_[slot]; }
  const Slot& operator[](SlotIndex slot) const { return slots_[slot]; }
  const Slot* slots() const { return slots_.data(); }
  SlotDetail& detail(SlotIndex slot) { return details_[slot]; }
  const SlotDetail& detail(SlotIndex slot) const { return details_[slot]; }
  SlotGroup& group_of(SlotIndex slot) { return groups_[details_[slot].group]; }
  // Puts a group's list in rising order.
  void sort(SlotGroup& group);
  // No slot in use is as high as this.
  SlotIndex size() const { return indices_.extent(); }
  std::size_t slots_in_use() const { return by_id_.size(); }
  std::uint32_t relevant() const { return relevant_; }
  const BitSet& owned() const { return owned_; }
  // For Relevance: the place of this slot among its object's watchers. It outlasts the slot's release.
  std::uint32_t& watcher_at(SlotIndex slot) {
    if (slot >= watcher_at_.size()) watcher_at_.resize(slots_.size());
    return watcher_at_[slot];
  }

  // Gives back the memory of a view that has shrunk, but for the slots that packets in flight name.
  void trim(Fifo<SentUpdate>& in_flight);

  // Objects that left and may now enter again. The caller clears it.
  std::vector<Index>& released() { return released_; }

  // A slot's debt is its weight times the ticks since this stamp. Both exist only while the budget is contested, and
  // are padded to a multiple of 64 slots.
  const float* weights() const { return weights_.data(); }
  const Stamp* waiting_since() const { return waiting_since_.data(); }
  float accumulated(SlotIndex slot, Stamp now) const {
    return accumulated_priority(weights_[slot], waiting_since_[slot], now);
  }
  float& priority(SlotIndex slot) { return priorities_[slot]; }
  float& weight(SlotIndex slot) { return weights_[slot]; }
  Stamp& waiting_since(SlotIndex slot) { return waiting_since_[slot]; }
  // For updates that are being sent.
  void reset_accumulated(std::span<const ScheduledUpdate> updates, Stamp now) {
    for (const ScheduledUpdate& update : updates) waiting_since_[update.slot] = now;
  }

 private:
  bool is_of_this_epoch(SentUpdate update) const {
    return static_cast<std::uint16_t>(update.base) == slots_[update.slot].epoch;
  }
  bool confirm_full_or_removal(SentUpdate update);
  void release(SlotIndex slot);
  void wake_by_slow_path(SlotIndex slot);
  void resize(std::size_t count);
  void resize_accumulated(std::size_t count);
  void list_in_group(SlotIndex slot);
  void unlist_from_group(SlotIndex slot);

  std::vector<Slot> slots_;  // At least `size` of them, as with the arrays below.
  SparseBitSet awake_;
  bool contested_ = false;
  std::uint32_t grouped_count_ = 0;
  std::uint32_t deferred_count_ = 0;
  std::uint32_t relevant_ = 0;
  std::vector<Index> released_;
  IndexAllocator indices_;
  PagedArray<SlotDetail, 64> details_;
  std::vector<float> priorities_;
  std::vector<float> weights_;
  std::vector<Stamp> waiting_since_;
  std::vector<std::uint32_t> watcher_at_;
  BitSet woken_;
  SparseBitSet deferred_;
  BitSet owned_;
  boost::unordered_flat_map<rep_id, SlotIndex> by_id_;
  boost::unordered_flat_map<std::uint32_t, SlotGroup> groups_;
};

}  // namespace replicate::impl
