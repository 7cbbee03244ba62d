// Sends one client its state for a tick: the Scheduler chooses updates, and a PacketBuilder writes them. SendPass calls
// it for each client in turn. Every worker has its own, with its own caches of encoded updates.
#pragma once

#include <map>

#include "codec/state/common_masks.h"
#include "host/replication/packet_builder.h"
#include "host/replication/scheduler.h"

namespace replicate::impl {

class CodebookLearner;

class StateSender {
 public:
  StateSender(const std::vector<TypeCodec>& type_codecs, const CommonMasks& masks, const CodebookLearner& learner,
              const UsualDeltas& usual, const Store& store, const VisibilityRules& visibility,
              const SpatialIndex& spatial_index, const HostSettings& settings, rep_host_stats& stats);

  // `view_size` is that of the largest view.
  void start_tick(SendTime time, std::size_t view_size);
  // Spends at most `room` bytes, and subtracts them from it. On an error the caller ends the connection.
  Error send(Connection& connection, std::size_t& room);
  // Gives back the memory that views of this size do not need.
  void trim(std::size_t view_size) { scheduler_.trim(view_size); }

 private:
  UpdateCache& cache_for(const Encoding& encoding);
  void offer_codebook(Connection& connection) const;

  const std::vector<TypeCodec>* type_codecs_;
  const CommonMasks* masks_;
  const CodebookLearner* learner_;
  const Store* store_;
  rep_host_stats* stats_;
  TransferBuilder transfers_;
  Scheduler scheduler_;
  std::map<const Encoding*, UpdateCache> caches_;  // Each is made when a client first needs it.
  SendTime time_;
  std::size_t view_size_ = 0;
};

}  // namespace replicate::impl
