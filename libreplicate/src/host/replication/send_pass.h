#pragma once

#include <deque>
#include <vector>

#include "host/replication/state_sender.h"
#include "host/world.h"

namespace replicate::impl {

// One tick's sending to every client, shared out among the workers. What a client is sent depends neither on their
// number nor on which of them serves it.
class SendPass {
 public:
  explicit SendPass(rep_world& world);

  void send(Time now);

 private:
  struct alignas(kCacheLine) Worker {
    explicit Worker(const rep_world& world)
        : sender(world.type_codecs, world.common_masks, world.store, world.spatial_index, world.settings, stats) {}

    rep_host_stats stats{};
    StateSender sender;
    Relevance::Scratch relevance;
    PacketBatch batch;
  };

  // What a worker has to say of one connection.
  struct Turn {
    Connection* connection = nullptr;
    bool loaded = false;
    Error error = {};
  };

  void order_by_locality();
  template <class Serve>
  void parallel_for(Serve serve);
  void prepare(Connection& connection, Worker& worker);
  Error send_to(Connection& connection, Worker& worker);
  void merge_worker(Worker& worker);
  void trim();

  rep_world* world_;
  std::deque<Worker> workers_;
  std::vector<Turn> turns_;                                     // In order of arrival.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> route_;  // A place on the map, and one in `turns_`.
  std::uint32_t sends_ = 0;
  std::uint32_t sends_on_route_ = 0;
  std::size_t largest_view_ = 0;
  Time now_ = 0;
};

}  // namespace replicate::impl
