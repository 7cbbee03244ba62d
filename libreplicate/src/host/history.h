#pragma once

#include <vector>

#include <boost/circular_buffer.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "host/store.h"

namespace replicate::impl {

// The recent wire values of the objects whose types are marked `history`, for lag compensation.
class History {
 public:
  History(const Store& store, std::size_t ticks) : store_(&store), ticks_(ticks) {}

  // For the end of a step in which the object was spawned or changed.
  void note(Index object, rep_tick tick, bool teleported);
  void forget(Index object) { pasts_.erase(object); }

  // The object at a time in ticks, as a client draws it. Null if it was not there yet. Lasts until the step ends.
  const void* at(Index object, double time);
  void end_step() { values_used_ = 0; }

 private:
  struct Moment {
    rep_tick tick = 0;
    bool teleported = false;
    std::vector<Word> words;
  };

  void unpack(Index object, const Moment& moment, Buffer& value) const;

  const Store* store_;
  std::size_t ticks_;
  boost::unordered_flat_map<Index, boost::circular_buffer<Moment>> pasts_;
  std::vector<Buffer> values_;  // Those handed out in this step, and spares.
  std::size_t values_used_ = 0;
  Buffer next_;
};

}  // namespace replicate::impl
