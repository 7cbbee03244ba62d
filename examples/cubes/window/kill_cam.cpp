#include "kill_cam.h"

#include "combat.h"
#include "counters.h"

namespace cubes {

// A clip that is slow to come must not keep the player out of the game for longer than death does anyway.
void KillCam::expect() { patience_ = kRespawnDelay; }

void KillCam::start(const net::KillCam& message) {
  if (patience_ == 0) return;
  patience_ = 0;
  rep::Playback playback;
  if (playback.open({message.clip.data(), message.clip.size()})) return;
  replay_.emplace(std::move(playback));
  killer_ = {message.killer};
}

void KillCam::stop() {
  patience_ = 0;
  replay_.reset();
}

void KillCam::update(rep::Time now, float elapsed) {
  count_down(patience_, elapsed);
  if (!replay_) return;
  replay_->receive(now, elapsed);
  if (replay_->at_end() || replay_->error()) return stop();
  // A killer who had only just spawned is not in the first part of the clip, so that part is hurried through.
  replay_->playback().set_speed(killer() != nullptr ? 1 : 10);
}

}  // namespace cubes
