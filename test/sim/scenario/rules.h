// Who may see what, worked out from the documented rules and not by the library. Every scenario ends by comparing each
// client with this.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <replicate/world.h>

#include "sim/scenario/peer.h"

namespace scenario {

// What a test told the host and cannot read back from it.
struct Rules {
  rep::Axes axes = rep::Axes::XYZ;
  // Whether each object was shown (true) or hidden (false). The null connection stands for all connections.
  std::map<std::pair<rep::AnyId, rep::Connection>, bool> shown;
  std::map<std::pair<rep::Connection, std::uint32_t>, rep::Viewpoint> cameras;
  std::map<rep::Id<net::Player>, float> view_radii;
};

// Empty if the client holds exactly the objects and fields that it may see, with the host's values.
std::string first_difference(rep::World world, const Rules& rules, const Peer& peer);

}  // namespace scenario
