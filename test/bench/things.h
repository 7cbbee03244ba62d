// Copies the workload's bodies into the one type of bench.fbs, and checks replicas against them. replicate-bench and
// replicate-bench-sockets share it.
#pragma once

#include <cstdint>
#include <span>

#include <replicate/client.h>
#include <replicate/world.h>

#include "bench.net.h"
#include "bench/audit.h"
#include "bench/workload.h"

namespace bench {

using ThingId = replicate::Id<net::Thing>;

inline net::Thing thing_of(const Body& body) {
  return {.at = {body.x, body.y, body.z}, .yaw = body.yaw, .health = body.health, .state = body.state};
}

// Writes the workload's last tick into the world. `ids` has an id for each body, and the first `movers` bodies move.
template <class AnyWorkload>
void write_things(replicate::World world, const AnyWorkload& workload, std::uint32_t movers, std::span<ThingId> ids) {
  const std::span<const Body> bodies = workload.bodies();
  for (const std::uint32_t i : workload.replaced()) {
    world.destroy(ids[i]);
    ids[i] = world.spawn(thing_of(bodies[i]));
  }
  for (std::uint32_t i = 0; i < movers; ++i) {
    net::Thing* thing = world.edit(ids[i]);
    if (thing == nullptr) continue;  // An avatar goes with a client that is dropped.
    thing->at.x = bodies[i].x;
    thing->at.y = bodies[i].y;
    thing->yaw = bodies[i].yaw;
  }
  for (const std::uint32_t i : workload.hurt()) {
    if (net::Thing* thing = world.edit(ids[i])) thing->health = bodies[i].health;
  }
}

// Counts a client's wrong replicas, as Audit does. `ids` has an id for each of `bodies`.
inline std::uint64_t mismatched_things(const replicate::Client& client, std::span<const Body> bodies,
                                       std::span<const ThingId> ids, const Body& avatar, float radius) {
  Audit audit(avatar, radius);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    audit.check(bodies[i], client.latest(ids[i]), [&](const net::Thing& thing) {
      return matches(bodies[i], {thing.at.x, thing.at.y, thing.at.z, thing.yaw, thing.health, thing.state});
    });
  }
  return audit.mismatches(client.stats().objects);
}

}  // namespace bench
