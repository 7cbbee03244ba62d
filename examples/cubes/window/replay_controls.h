// Turns the pad into pausing, speed, seeks and the choice of view, for `cubes --play`. It runs once a frame, before
// the replay receives.
#pragma once

#include "cameras.h"
#include "replay.h"

namespace cubes {

class ReplayControls {
 public:
  // The replay must outlive it.
  explicit ReplayControls(Replay& replay);

  void apply(const Pad& pad);
  // Call this after the replay has received. The camera flies, unless a player's view is shown.
  void move_camera(const Pad& pad, float elapsed);

  const Camera& camera() const { return camera_; }
  // The player whose view is shown, or none.
  rep::Id<net::Player> player() const;
  bool paused() const { return paused_; }
  // The speed when it is not paused.
  double speed() const { return speed_; }

 private:
  void seek(double tick);
  void view(rep::Connection player);
  rep::Connection next_player() const;

  Replay& replay_;
  Camera camera_ = kOverview;
  bool paused_;
  double speed_;
  // Where the time bar was held in the last frame, if it was.
  std::optional<float> held_;
};

}  // namespace cubes
