// Measures one real client's staleness as bench/staleness.h defines it, but from the replicas alone, since the world is
// in the other process. A replica counts as a mover from the first time that it is seen to move.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <utility>

#include <replicate/client.h>

#include "bench/staleness.h"
#include "bench/things.h"

namespace bench {

class ReplicaAges {
 public:
  // Call this once a tick, after the client's frame.
  void observe(const replicate::Client& client, Ages& ages) {
    std::unordered_map<std::uint64_t, Seen> held;
    for (const auto [id, thing] : client.latest<net::Thing>()) {
      Seen& seen = held[id.bits] = {thing.at.x, thing.at.y};
      const auto before = seen_.find(id.bits);
      if (before == seen_.end()) continue;
      const bool same = before->second.x == seen.x && before->second.y == seen.y;
      seen.moves = before->second.moves || !same;
      seen.age = same ? before->second.age + 1 : 0;
      if (seen.moves) ages.add(seen.age);
    }
    seen_ = std::move(held);
  }

 private:
  struct Seen {
    float x = 0;
    float y = 0;
    std::uint32_t age = 0;  // In ticks.
    bool moves = false;
  };

  std::unordered_map<std::uint64_t, Seen> seen_;
};

}  // namespace bench
