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

  RewindHistory(const Store& store, std::size_t ticks) : store_(&store), ticks_(ticks) {}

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
  // Returns a copy of the object at a time in ticks, interpolated as a client draws it, or null if it was not there
  // yet. Vectors, and fields that only the host sees, keep their present values. The copy lasts until another message
  // is served or the step ends.
  const void* at(Index object, double time);
  void end_step() { values_used_ = 0; }

 private:
  struct Snapshot {
    rep_tick tick = 0;
    bool teleported = false;
    std::vector<Word> words;
  };

  void restore(Index object, const Snapshot& snapshot, Buffer& value) const;

  const Store* store_;
  std::size_t ticks_;
  boost::unordered_flat_map<Index, boost::circular_buffer<Snapshot>> snapshots_;  // By object, oldest first.
  Message served_;
  std::vector<Buffer> values_;  // The copies that `at` has returned for `served_` in this step, and then spares.
  std::size_t values_used_ = 0;
  Buffer next_;  // Scratch.
};

}  // namespace replicate::impl
