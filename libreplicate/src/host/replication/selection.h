// The updates that the scheduler has chosen for one client in one send. UpdateCollector fills it, and PacketBuilder
// writes it into packets.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/bit_set.h"
#include "base/trim.h"
#include "host/replication/view.h"

namespace replicate::impl {

// A client's steady deltas, in rising order of slot.
struct SteadyRun {
  std::span<const SteadyDelta> used() const { return std::span(deltas).first(count); }

  std::vector<SteadyDelta> deltas;  // Only the first `count` are used.
  std::size_t count = 0;
  std::size_t bits = 0;
  SlotWords slots;
};

struct Selection {
  struct GroupEnd {
    std::size_t update = 0;  // In `grouped`.
    std::size_t bits = 0;    // What the group needs in a packet.
    bool bundled = false;    // The group takes several packets.
  };

  // Makes room for a view with so many slots in use, so that adding a single never allocates.
  void reserve(std::size_t slots) {
    singles.resize(std::max(singles.size(), slots + 1));
    steady.deltas.resize(std::max(steady.deltas.size(), slots));
  }
  void clear() {
    single_count = steady.count = steady.bits = 0;
    grouped.clear();
    group_ends.clear();
  }
  // Gives back the memory that views of this size do not need.
  void trim(std::size_t view_size) {
    clear();
    singles.resize(std::min(singles.size(), view_size));
    steady.deltas.resize(singles.size());
    trim_scratch(singles, steady.deltas, steady.slots, grouped, group_ends);
  }
  // It copies member by member, because building the struct first and copying it would stall on those stores.
  void add_single(const EncodedUpdate& encoded, SlotIndex slot, Stamp base) {
    ScheduledUpdate& update = singles[single_count++];
    update.encoded.bits = encoded.bits;
    update.encoded.size = encoded.size;
    update.encoded.preamble = encoded.preamble;
    update.encoded.complete = encoded.complete;
    update.encoded.form = encoded.form;
    update.slot = slot;
    update.base = base;
  }

  std::size_t ungrouped_count() const { return single_count + steady.count; }
  std::size_t size() const { return ungrouped_count() + grouped.size(); }
  UpdateRun ungrouped() const { return {singles_from(0), steady.used(), steady.bits, steady.slots}; }
  std::span<const ScheduledUpdate> singles_from(std::size_t first) const {
    return std::span(singles).subspan(first, single_count - first);
  }
  UpdateRun group(std::size_t index) const {
    const std::size_t first = index != 0 ? group_ends[index - 1].update : 0;
    return {std::span(grouped).subspan(first, group_ends[index].update - first)};
  }

  // These two have the updates that belong to no group.
  SteadyRun steady;
  std::vector<ScheduledUpdate> singles;  // Only the first `single_count` are used.
  std::size_t single_count = 0;
  std::vector<ScheduledUpdate> grouped;  // The updates of each group in turn.
  std::vector<GroupEnd> group_ends;
};

// A packet lists its updates by slot, but a contested send chooses them by priority. This notes where each slot's
// update is in the selection, so that one pass over a bit set can put them in order, without a comparison sort.
class SlotSorter {
 public:
  void clear(const View& view) {
    noted_.assign(view.size());
    places_.resize(std::max<std::size_t>(places_.size(), view.size()));
    sorted_.resize(std::max(sorted_.size(), view.slots_in_use() + 1));
    in_order_ = {};
  }
  void note(SlotIndex slot, std::size_t place) {
    noted_.set(slot);
    places_[slot] = static_cast<std::uint32_t>(place);
  }
  // For one stretch of the singles that is in order already. Its slots are not among `noted`.
  void note_in_order(std::span<const ScheduledUpdate> updates) { in_order_ = updates; }
  const BitSet& noted() const { return noted_; }

  void sort(Selection& selection) {
    ScheduledUpdate* next = sorted_.data();
    auto ordered = in_order_.begin();
    noted_.for_each([&](SlotIndex slot) {
      while (ordered != in_order_.end() && ordered->slot < slot) *next++ = *ordered++;
      *next++ = selection.singles[places_[slot]];
    });
    std::copy(ordered, in_order_.end(), next);
    selection.singles.swap(sorted_);
  }
  void trim(std::size_t view_size) {
    places_.resize(std::min(places_.size(), view_size));
    sorted_.resize(std::min(sorted_.size(), view_size));
    trim_scratch(places_, sorted_);
  }

 private:
  BitSet noted_;
  std::vector<std::uint32_t> places_;  // By slot.
  std::span<const ScheduledUpdate> in_order_;
  std::vector<ScheduledUpdate> sorted_;
};

}  // namespace replicate::impl
