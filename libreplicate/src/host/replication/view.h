// One client's view: the objects that are relevant to it, and how much of each it is known to have. Each object has a
// slot, whose number names it on the wire.
//
// At the start of a send, acknowledgements confirm slots or set them back, and Relevance adds and removes objects. The
// scheduler then looks through the slots that are awake, and PacketBuilder marks the chosen ones as sent.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <replicate/c/host.h>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/bit_set.h"
#include "base/index_allocator.h"
#include "base/paged_array.h"
#include "codec/state/state_writer.h"
#include "host/interest/kernels.h"
#include "host/objects/destroyed_object.h"
#include "host/objects/store.h"
#include "host/replication/bundle_backoff.h"

namespace replicate::impl {

using SlotIndex = std::uint32_t;
constexpr SlotIndex kNoSlot = UINT32_MAX;

// What the hot loops need to know of one object in a view.
//
// An epoch is one full update, or one removal, and the deltas that follow it. A slot starts a new epoch when its object
// enters or leaves, when the client's access to its fields changes, and when the client asks for a full update. The
// fate of a packet from an earlier epoch must not count for the present one.
struct Slot {
  enum Flag : std::uint16_t {
    kTeam = 1,  // These two bits are the FieldAccess.
    kOwner = 2,
    kLeaving = 4,           // The object is being removed, so `object` must not be looked up.
    kDestroyed = 8,         // It is leaving because it was destroyed.
    kGrouped = 16,          // It is sent together with the rest of its group.
    kInTransfer = 32,       // A transfer carries it, and nothing else may until that ends.
    kRateLimited = 64,      // Its type has a maximum rate.
    kAtomic = 128,          // Its deltas build on `confirmed`, so the client never holds a mix of ticks.
    kPredicted = 256,       // As kAtomic, and it is sent for every input consumed, changed or not.
    kLarge = 512,           // It was too large for a packet when last tried, and is waiting for a lane.
    kUnevenSamples = 1024,  // The client may hold a sample that `held` lacks: see SlotDetail.
    kRequired = 2048,       // The client must get an update of the tick SlotDetail::required or later, changed or not.
    kEverSent = 4096,       // The client may hold it.
    kKnown = 8192,          // The client surely holds it, from this epoch or an earlier one.
  };
  // Every flag before kEverSent. A slot with none of them can take its update straight from the cache.
  static constexpr std::uint16_t kSlowPath = kEverSent - 1;

  Index object = kNoIndex;
  Stamp sent = 0;       // The tick of its last update. While it is 0, a full update or the removal is due.
  Stamp confirmed = 0;  // The newest tick of which the client surely has everything, or 0.
  std::uint16_t held =
      0;  // The samples that the client holds, as in HeldSamples::ticks. It stays 0 unless they are kept.
  std::uint16_t flags = 0;

  bool has(std::uint16_t any) const { return (flags & any) != 0; }
  void set(std::uint16_t bits, bool on = true) {
    flags = static_cast<std::uint16_t>(on ? flags | bits : flags & ~bits);
  }
  FieldAccess access() const { return static_cast<FieldAccess>(flags & (kTeam | kOwner)); }
};

// The rest of what is known of a slot. It is kept apart so that four slots fit a cache line.
struct SlotDetail {
  rep_id id = 0;
  Stamp full_sent = 0;  // The tick of its last full update.
  Stamp last_sent = 0;  // The tick of its last update, lost or not. Kept only for kRateLimited.
  std::uint32_t group = 0;
  std::uint32_t lane = 0;          // The lane of its transfer, while kInTransfer is set.
  SlotIndex listed_at = kNoSlot;   // Its place in SlotGroup::unconfirmed.
  std::uint8_t size_class = 0;     // While kLarge is set: the size class of the transfer that it needs.
  bool chosen : 1 = false;         // The client has said that it predicts this object.
  bool regrouped : 1 = false;      // Its group has changed, and kRequired lasts until the client knows.
  bool repeats_full : 1 = false;   // See View::repeat_full.
  bool awaits_parent : 1 = false;  // The client has been told not to show it before its parent.
  std::uint16_t type = 0;          // The index of its type, for when the object has gone.
  Stamp entered = 0;               // The tick in which the object entered the view.
  Stamp doubted = 0;   // For kUnevenSamples: the client may hold a sample of this tick that the host cannot rely on.
  Stamp required = 0;  // For kRequired.
  Stamp left = 0;      // For kLeaving: the tick in which the object was destroyed or left the view.
  // How many of the connection's events come before its removal, or 0 if that does not matter.
  std::uint32_t events = 0;
};

// What the removal of a destroyed object tells a client that lacks its last values.
struct LastValues {
  std::shared_ptr<const DestroyedObject> object;
  Stamp base = 0;       // The variables that changed after this tick are sent.
  Stamp confirmed = 0;  // Of a vector among those, the elements that changed after this one.
  FieldAccess access = FieldAccess::Public;
};

// One update in a packet whose fate is not yet known.
//
// A delta need not record its epoch. Fates are applied oldest first, so a delta from an earlier epoch finds a slot with
// nothing confirmed, and is ignored.
struct SentUpdate {
  // For a full update or a removal, `base` is one of these, with the slot's epoch in its low bits. Both are above any
  // real stamp.
  static constexpr Stamp kFull = 2U << 30U;
  static constexpr Stamp kRemoval = 3U << 30U;
  // For a delta that is complete, `base` is this, which is no later than any confirmed tick.
  static constexpr Stamp kComplete = 1;

  SlotIndex slot = 0;
  Stamp base = 0;
};

struct SentCounts {
  // `updates` is the number of all that were sent. Those that were neither full nor removals were deltas.
  void add_to(rep_host_stats& stats, std::size_t updates) const {
    stats.delta_updates += updates - full - removals;
    stats.full_updates += full;
    stats.removals += removals;
  }

  std::size_t full = 0;
  std::size_t removals = 0;
};

// The objects of one group that are in the view.
struct SlotGroup {
  // The members of which the client may lack something. A member is listed from when it wakes until it sleeps with
  // everything confirmed, so one change to a large group does not cost a look at every member.
  std::vector<SlotIndex> unconfirmed;
  std::uint64_t tried = 0;  // Names the scheduler's last attempt that tried this group, so that each tries it once.
  BundleBackoff backoff;
};

class View {
 public:
  // Returns kNoSlot if the view is full.
  SlotIndex add(Index object, rep_id id, Stamp now);
  // Makes the slot's removal due. If nothing of the object was ever sent, it frees the slot at once.
  void remove(SlotIndex slot, bool destroyed, Stamp now);
  // Call this before the removal of a destroyed object.
  void keep_last_values(SlotIndex slot, LastValues values) { last_values_[slot] = std::move(values); }
  // Returns null unless the slot's removal has last values.
  const LastValues* last_values(SlotIndex slot) const {
    const auto found = last_values_.find(slot);
    return found != last_values_.end() ? &found->second : nullptr;
  }
  // Takes an owned object's present remainders, and returns those that its update must give. That is none if the client
  // has confirmed the same, and otherwise at least one.
  std::vector<std::int16_t> unconfirmed_remainders(SlotIndex slot, std::vector<std::int16_t> present, Stamp now);
  // Makes an update due, whether or not the object has changed and whatever its rate.
  void require(SlotIndex slot, Stamp now);
  // Sends full updates in place of deltas until the new epoch is confirmed. That is for a client that may hold the
  // object with another access, or from before the stamps started again.
  void repeat_full(SlotIndex slot, Stamp now) {
    details_[slot].repeats_full = true;
    require(slot, now);
  }
  // Whether a required update is yet to be sent, or was lost.
  bool is_required(SlotIndex slot) const {
    return slots_[slot].has(Slot::kRequired) && slots_[slot].sent < details_[slot].required;
  }
  // The earliest tick whose state the client may hold. A delta from there is right whichever packets were lost. It is 0
  // while a full update is due, and while that is repeated.
  Stamp complete_base(SlotIndex slot) const {
    const Slot& state = slots_[slot];
    return state.confirmed != 0 || state.sent == 0 || details_[slot].repeats_full
               ? state.confirmed
               : std::max<Stamp>(details_[slot].entered, 1);
  }
  // Opens a new epoch, so that the next send is a full update or the removal.
  void restart(SlotIndex slot);
  void set_access(SlotIndex slot, FieldAccess access);
  void set_group(SlotIndex slot, std::uint32_t group);
  void set_predicted(SlotIndex slot, bool predicted);

  // The scheduler looks only at slots that are awake. A slot goes to sleep only when it has nothing to send and its
  // object did not change in the last tick. So an object that changes in every tick costs no waking, and the host wakes
  // a slot only for the first change after a rest.
  void wake(SlotIndex slot) {
    if (contested_ || grouped_count_ != 0) [[unlikely]]
      return wake_by_slow_path(slot);
    awake_.set(slot);
  }
  void sleep(SlotIndex slot) {
    awake_.reset(slot);
    if (contested_) woken_.reset(slot);
  }
  // Puts a member of a group to sleep, once the client has confirmed everything of it.
  void sleep_in_group(SlotIndex slot);
  const SparseBitSet& awake() const { return awake_; }
  // The budget is contested while more updates are due than fit. Only then does the view keep accumulated priorities.
  bool contested() const { return contested_; }
  void begin_contest(Stamp now, Stamp last_send);
  void end_contest();
  // Frees the accumulated priorities. The budget must not be contested.
  void forget_accumulated() { resize_accumulated(0); }
  // While the budget is contested: the awake slots that were asleep at the last send.
  const BitSet& woken() const { return woken_; }
  void forget_woken();
  // A postponed slot waits in PostponedUpdates, and is not awake. After `reinstate` it is simply awake, whereas after
  // `wake` it also counts as woken, and so is weighed and queued afresh.
  void postpone(SlotIndex slot);
  void reinstate(SlotIndex slot);
  const SparseBitSet& postponed() const { return postponed_; }
  std::uint32_t postponed_count() const { return postponed_count_; }

  // Sets each slot's `sent` to now. Writes a SentUpdate for each to `sent`, and counts the full updates and removals.
  void mark_sent(std::span<const ScheduledUpdate> scheduled, Stamp now, SentUpdate* sent, SentCounts& counts);
  void mark_delivered(std::span<const SentUpdate> updates, Stamp tick);
  // The same two for steady deltas.
  void mark_sent(SlotWord steady, Stamp now) {
    steady.for_each([slots = slots_.data(), now](SlotIndex slot) { slots[slot].sent = now; });
  }
  void mark_delivered(SlotWord steady, Stamp tick);
  void mark_lost(std::span<const SentUpdate> updates);

  // A client predicts from the newest samples that it has, so the host may predict only while it knows exactly which
  // those are. Call this before the first send to a client whose encoding predicts.
  void keep_samples() { first_sample_ = 1; }
  // For the updates of a packet that may have arrived or not.
  void doubt_samples(std::span<const SentUpdate> updates, Stamp tick);
  HeldSamples held_samples(SlotIndex slot) const;
  std::uint16_t epoch(SlotIndex slot) const { return epochs_[slot]; }

  SlotIndex find(rep_id id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : kNoSlot;
  }
  // Whether the object is in view and not being removed.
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
  // Takes any slot, and says whether it has an object that is not being removed.
  bool is_present(SlotIndex slot) const { return in_use(slot) && !slots_[slot].has(Slot::kLeaving); }

  Slot& operator[](SlotIndex slot) { return slots_[slot]; }
  const Slot& operator[](SlotIndex slot) const { return slots_[slot]; }
  const Slot* slots() const { return slots_.data(); }
  SlotDetail& detail(SlotIndex slot) { return details_[slot]; }
  const SlotDetail& detail(SlotIndex slot) const { return details_[slot]; }
  SlotGroup& group_of(SlotIndex slot) { return groups_[details_[slot].group]; }
  // Takes any slot. Returns null unless it is in a group of which the client may lack something.
  SlotGroup* find_group(SlotIndex slot);
  // Puts a group's list in rising order.
  void sort(SlotGroup& group);
  // Every slot in use is below this.
  SlotIndex size() const { return indices_.extent(); }
  std::size_t slots_in_use() const { return by_id_.size(); }
  // How many objects are in view and not being removed.
  std::uint32_t relevant() const { return relevant_; }
  // The slots of the objects that the client owns or predicts.
  const BitSet& preferred() const { return preferred_; }
  // For Relevance: the place of this slot in its object's list of watchers. It can still be read after the slot is
  // freed.
  std::uint32_t& watcher_at(SlotIndex slot) {
    if (slot >= watcher_at_.size()) watcher_at_.resize(slots_.size());
    return watcher_at_[slot];
  }

  // Gives back the memory of a view that has shrunk. Packets in flight name only slots below `named`.
  void trim(SlotIndex named);

  // The objects whose removal the client has just confirmed, and which may therefore enter again. Relevance clears the
  // list.
  std::vector<Index>& released() { return released_; }
  // The lanes of the transfers in which a slot has started a new epoch. FragmentSender clears the list.
  std::vector<std::uint32_t>& restarted_lanes() { return restarted_lanes_; }

  // A slot's accumulated priority is its weight times the ticks since `waiting_since`. These arrays exist only while
  // the budget is contested, and are padded to a multiple of 64 slots.
  const float* weights() const { return weights_.data(); }
  const Stamp* waiting_since() const { return waiting_since_.data(); }
  float accumulated(SlotIndex slot, Stamp now) const {
    return accumulated_priority(weights_[slot], waiting_since_[slot], now);
  }
  // The product of the type's, the object's and the connection's priorities. The weight is this times closeness.
  float& priority(SlotIndex slot) { return priorities_[slot]; }
  float& weight(SlotIndex slot) { return weights_[slot]; }
  Stamp& waiting_since(SlotIndex slot) { return waiting_since_[slot]; }
  // For updates that are being sent.
  void reset_accumulated(const UpdateRun& run, Stamp now) {
    for (const ScheduledUpdate& update : run.updates) waiting_since_[update.slot] = now;
    run.for_each_steady_word(
        [&](SlotWord word) { word.for_each([&](SlotIndex slot) { waiting_since_[slot] = now; }); });
  }

 private:
  bool is_of_this_epoch(SentUpdate update) const {
    return static_cast<std::uint16_t>(update.base) == epochs_[update.slot];
  }
  void deliver_by_slow_path(SentUpdate update, Stamp tick);
  void update_preferred(SlotIndex slot);
  bool confirm_full_or_removal(SentUpdate update);
  void release(SlotIndex slot);
  void wake_by_slow_path(SlotIndex slot);
  void resize(std::size_t count);
  void resize_accumulated(std::size_t count);
  void list_in_group(SlotIndex slot);
  void unlist_from_group(SlotIndex slot);

  std::vector<Slot> slots_;  // It has at least `size()` entries, as have the other arrays by slot.
  SparseBitSet awake_;
  bool contested_ = false;
  std::uint16_t first_sample_ = 0;  // The lowest bit of Slot::held, or 0 if samples are not kept.
  std::uint32_t grouped_count_ = 0;
  std::uint32_t postponed_count_ = 0;
  std::uint32_t relevant_ = 0;
  std::vector<Index> released_;
  std::vector<std::uint32_t> restarted_lanes_;
  IndexAllocator indices_;
  PagedArray<SlotDetail, 64> details_;
  std::vector<std::uint16_t> epochs_;
  std::vector<float> priorities_;
  std::vector<float> weights_;
  std::vector<Stamp> waiting_since_;
  std::vector<std::uint32_t> watcher_at_;
  BitSet woken_;
  SparseBitSet postponed_;
  BitSet preferred_;
  boost::unordered_flat_map<rep_id, SlotIndex> by_id_;
  boost::unordered_flat_map<std::uint32_t, SlotGroup> groups_;
  boost::unordered_flat_map<SlotIndex, LastValues> last_values_;
  // For each slot that has had remainders in its epoch: the latest, and the tick from which its updates have had those.
  boost::unordered_flat_map<SlotIndex, std::pair<std::vector<std::int16_t>, Stamp>> remainders_;
};

}  // namespace replicate::impl
