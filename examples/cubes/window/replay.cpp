#include "replay.h"

namespace cubes {

float Replay::receive(rep::Time now, float elapsed) {
  client_.receive(now);
  net::dispatch(client_, *this);
  client_.flush();
  const float played = at_end() ? 0 : elapsed * static_cast<float>(playback_.status().speed);
  update(client_, played);
  return played;
}

bool Replay::at_end() const {
  const rep::PlaybackStatus status = playback_.status();
  return status.position >= static_cast<double>(status.last_tick);
}

}  // namespace cubes
