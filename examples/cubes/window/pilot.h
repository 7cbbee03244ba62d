// Turns the player's controls into what the client sends: a Move input for each step, and requests and commands to
// fire, build, dig, pick up and respawn. It runs once a frame, after the session has received and before the scene is
// drawn.
#pragma once

#include <optional>

#include "cameras.h"
#include "session.h"
#include "weapon.h"

namespace cubes {

// The cube that a ray meets within reach, and the open cell just before it. Digging removes the first, and building
// fills the second.
struct Target {
  Coord cube;
  Coord before;
};

std::optional<Target> target_of(const Ray& ray, const Level& level);

class Pilot {
 public:
  // Sends this frame's requests, and runs the session's steps. `elapsed` is the seconds since the last frame.
  void drive(Session& session, const Pad& pad, float elapsed);

  // Where the player's eyes last were, and where they look. This follows the mouse in every frame, without waiting for
  // a step.
  const Camera& camera() const { return camera_; }
  // Is 1 just after a shot, and falls to 0 by the time that the next is allowed.
  float recoil() const;

 private:
  void act(Session& session, const net::Player& player, const Pad& pad);
  void use_hands(Session& session, const net::Player& player, const Pad& pad) const;

  Camera camera_{.at = {64, 64, 30}};
  // Most frames run no step, so a press of the jump key is kept here until a step takes it.
  bool jump_ = false;
  // The client's own copies of the host's cooldowns, in seconds. They keep it from sending what the host would refuse.
  float fire_wait_ = 0;
  float hand_wait_ = 0;
  float respawn_wait_ = 0;
};

}  // namespace cubes
