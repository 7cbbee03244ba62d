// Gathers a client's steady deltas, for the UpdateCollector. A delta is steady if its object keeps moving and nothing
// else about it has changed, so that the samples alone give it. In most games that holds for nearly all updates.
#pragma once

#include <span>
#include <vector>

#include "host/replication/selection.h"
#include "host/replication/update_cache.h"
#include "host/replication/usual_deltas.h"

namespace replicate::impl {

class SteadyCollector {
 public:
  SteadyCollector(const Store& store, const UsualDeltas& usual) : store_(&store), usual_(&usual) {}

  // `slots` has a bit for each slot to try, and they must be awake. It fills the run with those that have a steady
  // delta, and returns the others in rising order. Once the deltas that it had to encode exceed `room`, it gives up,
  // and then only the run's `bits` mean anything.
  std::span<const SlotIndex> collect(const Connection& connection, std::span<const std::uint64_t> slots,
                                     UpdateCache& cache, std::size_t room, SteadyRun& run);
  void trim() { trim_scratch(misses_, unencoded_, requests_, others_); }

 private:
  template <class Finder>
  void copy_deltas(const View& view, std::span<const std::uint64_t> slots, Finder finder, SteadyRun& run);
  bool encode_misses(const View& view, UpdateCache& cache, std::size_t room, SteadyRun& run);
  void remove_others(SteadyRun& run);

  const Store* store_;
  const UsualDeltas* usual_;
  std::vector<std::uint32_t> misses_;     // The places in the run whose copies were wrong, in rising order.
  std::vector<std::uint32_t> unencoded_;  // Those of them that are steady, and that the cache lacks.
  std::vector<SteadyRequest> requests_;   // For each of those.
  std::vector<SlotIndex> others_;
};

}  // namespace replicate::impl
