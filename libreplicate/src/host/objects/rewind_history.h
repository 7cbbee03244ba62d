// Lag compensation: the recent wire values of the objects whose types are marked `history`. The host adds to it at the
// end of a step. While the game handles a client's request in a later step, it can ask for an object as that client saw
// it.
#pragma once

#include <utility>
#include <vector>

#include <boost/circular_buffer.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/trim.h"
#include "host/objects/store.h"

namespace replicate::impl {

class RewindHistory {
 public:
  using Message = std::pair<rep_connection, rep_ticket>;

  // A moment up to `ticks` ago may have been drawn from an update that was as old again.
  RewindHistory(const Store& store, std::size_t ticks) : store_(&store), ticks_(2 * ticks) {}

  // Takes a snapshot. Call it at the end of each step in which the object was spawned or changed.
  void take_snapshot(Index object, rep_tick tick, bool teleported);
  void forget(Index object) {
    snapshots_.erase(object);
    trim_table(snapshots_);
  }

  // Says which message the next calls of `at` are for. The copies that were made for another message are reused, so
  // memory does not grow with the number of messages that a client sends.
  void begin_message(Message message) {
    if (std::exchange(served_, message) != message) values_used_ = 0;
  }
  // Returns a copy of the object as a client draws it at a time in ticks, if the updates on either side of that time
  // are those of the ticks `from` and `to`. Returns null if the object was not there in the tick `from`. Vectors, and
  // fields that only the host sees, keep their present values. The copy lasts until another message is served or the
  // step ends.
  void* at(Index object, double time, rep_tick from, rep_tick to);
  // Returns such a copy of the object as it is now.
  void* present(Index object);
  void end_step() { values_used_ = 0; }

 private:
  struct Snapshot {
    rep_tick tick = 0;
    bool teleported = false;
    std::vector<Word> words;
  };

  void copy_present(Index object, Buffer& value) const;
  void restore(Index object, const Snapshot& snapshot, void* value) const;

  const Store* store_;
  std::size_t ticks_;
  boost::unordered_flat_map<Index, boost::circular_buffer<Snapshot>> snapshots_;  // By object, oldest first.
  Message served_;
  std::vector<Buffer> values_;  // The copies that `at` has returned for `served_` in this step, and then spares.
  std::size_t values_used_ = 0;
  Buffer next_;  // Scratch.
};

}  // namespace replicate::impl
