// The camera of a client that the host has given no seat. It flies freely, or follows one of the players. It runs once
// a frame in place of the Pilot, and sends nothing.
#pragma once

#include <string>

#include <replicate/client.h>

#include "cameras.h"

namespace cubes {

class Spectator {
 public:
  void update(const replicate::Client& client, const Pad& pad, float elapsed);

  const Camera& camera() const { return camera_; }
  // The player that it follows, or none.
  replicate::Id<net::Player> player() const { return player_; }

 private:
  Camera camera_ = kOverview;
  replicate::Id<net::Player> player_;
  // Each life is a new object, so the spectator finds the next one by its name.
  std::string name_;
};

}  // namespace cubes
