// What the player can switch while playing. read_pad() changes these at the start of a frame, and the session then
// applies them to its client and its simulated link.
#pragma once

#include <replicate/client.h>

namespace cubes {

inline constexpr replicate::Time kMostLag = std::chrono::seconds(2);

struct Settings {
  // The delay that is added to the round trip.
  replicate::Time lag = {};
  // The share of packets that are lost each way, 0 to 1.
  double loss = 0;
  replicate::Smoothing smoothing = {};
  bool ghosts = false;
  bool graphs = true;
};

}  // namespace cubes
