#pragma once

#include <utility>
#include <vector>

#include <boost/circular_buffer.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/trim.h"
#include "host/objects/store.h"

namespace replicate::impl {

// The recent wire values of the objects whose types are marked `history`, for lag compensation.
class RewindHistory {
 public:
  using Message = std::pair<rep_connection, rep_ticket>;

  RewindHistory(const Store& store, std::size_t ticks) : store_(&store), ticks_(ticks) {}

  // For the end of a step in which the object was spawned or changed.
  void note(Index object, rep_tick tick, bool teleported);
  void forget(Index object) {
    snapshots_.erase(object);
    trim_table(snapshots_);
  }

  // Takes back the copies that were made for another message, so that their number does not grow with a client's.
  void serve(Message message) {
    if (std::exchange(served_, message) != message) values_used_ = 0;
  }
  // A copy of the object at a time in ticks, as a client draws it. Null if it was not there yet.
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
  boost::unordered_flat_map<Index, boost::circular_buffer<Snapshot>> snapshots_;
  Message served_;
  std::vector<Buffer> values_;  // Those handed out for it in this step, and spares.
  std::size_t values_used_ = 0;
  Buffer next_;
};

}  // namespace replicate::impl
