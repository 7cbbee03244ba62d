// The plain reference's host: replication as a game would write it for itself. It has a grid, a hash table for each
// client, and a FlatBuffers table for each changed object. The objects that are nearest and have waited longest go
// first. It keeps the budget, and trusts every packet to arrive.
//
// Each tick is `begin_tick`, `write`, and then `packet_for` for each client.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "bench/plain/grid.h"
#include "bench/rounded.h"
#include "plain_generated.h"

namespace bench::plain {

class Host {
 public:
  Host(const Scene& scene, const std::vector<Body>& bodies);

  void begin_tick() { ++tick_; }
  void write(const Workload& workload);
  // The packet is empty if there is nothing to send. Its bytes last until the next call.
  std::span<const std::uint8_t> packet_for(std::uint32_t client);

  std::uint32_t id(std::uint32_t index) const { return objects_[index].id; }
  std::uint64_t updates_sent() const { return updates_sent_; }

 private:
  struct Object {
    std::uint32_t id = 0;
    Rounded value;
    // The ticks of the last changes.
    std::uint32_t changed = 0;
    std::uint32_t moved = 0;
    std::uint32_t turned = 0;
    std::uint32_t hurt = 0;
  };

  // What the host remembers of one object for one client. All three are in ticks.
  struct Known {
    std::uint32_t sent = 0;  // 0 until the first update.
    std::uint32_t seen = 0;
    std::uint32_t waited = 0;
  };
  using View = std::unordered_map<std::uint32_t, Known>;

  struct Due {
    float priority;
    const Object* object;
    Known* known;
  };

  void spawn(std::uint32_t index, const Body& body);
  void look(std::uint32_t client);
  void rank();
  flatbuffers::Offset<wire::Update> encode(const Object& object, std::uint32_t since);

  std::uint32_t movers_;
  std::uint32_t tick_ = 1;
  std::uint32_t next_id_ = 1;
  std::uint64_t updates_sent_ = 0;
  std::vector<Object> objects_;
  Grid grid_;
  std::vector<View> views_;
  // Reused from packet to packet.
  std::vector<Due> due_;
  std::vector<std::uint32_t> removed_;
  std::vector<flatbuffers::Offset<wire::Update>> updates_;
  flatbuffers::FlatBufferBuilder builder_;
};

}  // namespace bench::plain
