// Draws the world as the player sees it, once a frame, after the client's steps have run. Objects are drawn from
// Client::shown(), which gives the player's own character as predicted and everything else as interpolated. Ghosts are
// drawn from Client::latest(), which gives the newest state that the host has sent.
#pragma once

#include <unordered_map>

#include "pilot.h"
#include "renderer.h"
#include "session.h"

namespace cubes {

class Scene {
 public:
  explicit Scene(Canvas& canvas) : canvas_(canvas), renderer_(canvas) {}

  // `elapsed` is in seconds since the last frame.
  void draw(Session& session, const Pilot& pilot, bool ghosts, float elapsed);

 private:
  // The state of a player's walking animation. Only a player's owner is sent its velocity, so the animation follows how
  // far the player was seen to move.
  struct Gait {
    net::Position at;
    float stride = 0;
  };

  void draw_players(const Session& session, bool own_too, float elapsed);
  void draw_translucent(const Session& session, bool ghosts);
  void draw_names(const Session& session);
  void draw_crosshair(const Vec3& aimed_at, float recoil);

  Canvas& canvas_;
  Renderer renderer_;
  // Where the player's eyes last were. The camera keeps to this place while the client has no player.
  Vec3 eye_{64, 64, 30};
  float seconds_ = 0;
  std::unordered_map<rep::Id<net::Player>, Gait> gaits_;
};

}  // namespace cubes
