#pragma once

#include <array>
#include <memory>

#include "host/replication/scheduler.h"

namespace replicate::impl {

// Writes each client's state packets, and acts on what became of them. Each worker has its own.
class StateSender {
 public:
  StateSender(const std::vector<TypeCodec>& type_codecs, const Store& store, const SpatialIndex& spatial_index,
              const HostSettings& settings, rep_host_stats& stats);

  // The least budget with which an encoding still gets everything through.
  static std::size_t least_budget(rep_encoding encoding);

  // Takes a reply's acknowledgements and resyncs.
  static Error receive(Connection& connection, const AckPacket& ack, Time now, rep_host_stats& stats);
  void settle(Connection& connection, Time now);
  // Starts the connection's view afresh, for when stamps start again.
  static void restart(Connection& connection);

  void start_tick(rep_tick tick, Stamp stamp, std::span<const std::uint64_t> common_masks, std::size_t view_size);
  // Spends at most `room` bytes, and reduces it by those.
  Error send(Connection& connection, Time now, std::size_t& room);
  void trim(std::size_t view_size) { scheduler_.trim(view_size); }

 private:
  class Packets;

  static void settle_packet(Connection& connection, const SentPackets::Packet& packet);
  UpdateCache& cache_for(rep_encoding encoding);

  const std::vector<TypeCodec>* type_codecs_;
  const Store* store_;
  rep_host_stats* stats_;
  Scheduler scheduler_;
  std::array<std::unique_ptr<UpdateCache>, 3> cache_;  // By encoding, once a client has used it.
  rep_tick tick_ = 0;
  Stamp stamp_ = 0;
  std::span<const std::uint64_t> common_;
  std::size_t view_size_ = 0;
};

}  // namespace replicate::impl
