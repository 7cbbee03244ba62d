// Ranks one client's waiting objects, for the scheduler, in a send whose budget is contested.
//
// Each slot has a weight: its object's priority times its closeness to the client. Its accumulated priority is that
// weight times the ticks that it has waited, and goes back to 0 when it is sent. So an object with twice the weight is
// sent twice as often, and even the lightest is sent in the end. Nothing is added up tick by tick: the view keeps the
// weight and the tick at which the wait began.
#pragma once

#include <span>
#include <vector>

#include "host/interest/spatial_index.h"
#include "host/session/connection.h"

namespace replicate::impl {

class PriorityAccumulator {
 public:
  PriorityAccumulator(const Store& store, const SpatialIndex& spatial_index, const Kernels& kernels)
      : store_(&store), spatial_index_(&spatial_index), kernels_(&kernels) {}

  // Begins one client's send. It brings the weights up to date, and postpones a flood of newly due slots.
  void start(Connection& connection, Stamp now);
  // Begins an attempt. In one attempt, `find_above` and `rank` between them give each slot at most once.
  void clear();

  // Returns a bit for each awake slot with at least this accumulated priority. The set lasts until the next call.
  BitSet& find_above(float least);
  // Lists the same slots, highest first. They must all be under `below`. The list lasts until the next call.
  std::span<const SlotIndex> rank(float least, float below);
  // Gives back the memory that views of this size do not need.
  void trim(std::size_t view_size);

 private:
  void weigh(const Interest& interest, SlotIndex slot);

  const Store* store_;
  const SpatialIndex* spatial_index_;
  const Kernels* kernels_;

  View* view_ = nullptr;
  Stamp now_ = 0;
  BitSet given_;  // The slots that this attempt has found so far.
  BitSet found_;
  // For the counting sort: the slots that were found, the bucket of each, and the result.
  std::vector<SlotIndex> unranked_;
  std::vector<std::uint8_t> buckets_;
  std::vector<SlotIndex> ranked_;
};

}  // namespace replicate::impl
