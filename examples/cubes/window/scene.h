// Draws the world of a live client or a replay, once a frame, after any steps have run. Objects are drawn from
// Client::shown(), which gives the player's own character as predicted and everything else as interpolated. Ghosts are
// drawn from Client::latest(), which gives the newest state that the host has sent.
#pragma once

#include <unordered_map>

#include "renderer.h"
#include "scenery.h"

namespace cubes {

// What to draw, and from where.
struct View {
  const rep::Client& client;
  Landscape& landscape;
  const std::deque<Recent<net::Explosion>>& explosions;
  Camera camera;
  // The player whose eyes the camera is, or none for a free camera.
  rep::Id<net::Player> player = {};
  float recoil = 0;
  bool ghosts = false;
};

class Scene {
 public:
  explicit Scene(Canvas& canvas) : canvas_(canvas), renderer_(canvas) {}

  // `elapsed` is in seconds since the last frame.
  void draw(const View& view, float elapsed);

 private:
  // The state of a player's walking animation. Only a player's owner is sent its velocity, so the animation follows how
  // far the player was seen to move.
  struct Gait {
    net::Position at;
    float stride = 0;
  };

  void draw_players(const View& view, bool own_too, float elapsed);
  void draw_translucent(const View& view);
  void draw_names(const View& view);
  void draw_crosshair(const Vec3& aimed_at, float recoil);

  Canvas& canvas_;
  Renderer renderer_;
  float seconds_ = 0;
  std::unordered_map<rep::Id<net::Player>, Gait> gaits_;
};

}  // namespace cubes
