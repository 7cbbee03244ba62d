#pragma once

#include <map>
#include <memory>

#include "host/replication/scheduler.h"

namespace replicate::impl {

// Writes each client's state packets, and acts on what became of them. Each worker has its own.
class StateSender {
 public:
  StateSender(const std::vector<TypeCodec>& type_codecs, const CommonMasks& masks, const Store& store,
              const SpatialIndex& spatial_index, const HostSettings& settings, rep_host_stats& stats);

  void start_tick(rep_tick tick, Stamp stamp, std::size_t view_size);
  // Spends at most `room` bytes, and reduces it by those.
  Error send(Connection& connection, Time now, std::size_t& room);
  void trim(std::size_t view_size) { scheduler_.trim(view_size); }

 private:
  class Packets;

  UpdateCache& cache_for(const Encoding& encoding);

  const std::vector<TypeCodec>* type_codecs_;
  const CommonMasks* masks_;
  const Store* store_;
  rep_host_stats* stats_;
  Scheduler scheduler_;
  std::map<const Encoding*, UpdateCache> caches_;
  rep_tick tick_ = 0;
  Stamp stamp_ = 0;

  std::size_t view_size_ = 0;
};

}  // namespace replicate::impl
