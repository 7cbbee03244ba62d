// The client's side of the kill-cam. A second client plays the clip that the host has sent, while the live client keeps
// running. The session tells it of each stage, and calls update() once a frame.
#pragma once

#include <optional>

#include "replay.h"

namespace cubes {

class KillCam {
 public:
  // The player has died, and has asked for a clip.
  void expect();
  // Starts to play, unless the clip has come too late or does not open.
  void start(const net::KillCam& message);
  void stop();
  void update(rep::Time now, float elapsed);

  // Whether a clip is expected or playing. The player does not respawn meanwhile.
  bool busy() const { return patience_ > 0 || replay_.has_value(); }
  // The killer as it should be drawn, or null while there is nothing to show.
  const net::Player* killer() const { return replay_ ? replay_->client().shown(killer_) : nullptr; }
  rep::Id<net::Player> killer_id() const { return killer_; }
  // Null unless a clip is playing.
  const Replay* replay() const { return replay_ ? &*replay_ : nullptr; }

 private:
  // How many more seconds to wait for the clip.
  float patience_ = 0;
  std::optional<Replay> replay_;
  rep::Id<net::Player> killer_;
};

}  // namespace cubes
