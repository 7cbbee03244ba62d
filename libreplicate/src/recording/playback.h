// Shows a recording to a client. The game sets what it wants in a Playback, which the handle, its endpoints and the
// client's session share. In each of the client's receives, the session reads the frames that have come due, and turns
// them into updates of the client's replicas. No packet is made.
#pragma once

#include <replicate/c/recording.h>

#include "client/playback_session.h"
#include "recording/reader.h"

namespace replicate::impl {

struct Playback {
  explicit Playback(std::shared_ptr<Recording> opened);

  std::shared_ptr<Recording> recording;
  rep_schema schema;  // Its model is null for a clip that lacks one.
  double position;    // The tick that is shown, with its fraction.
  double speed = 1;
  rep_connection player;
  rep_space space;
  bool must_seek = false;                   // The position or the perspective has been set since the last receive.
  bool moved = false;                       // The position has been set since then.
  const RecordingReader* reader = nullptr;  // That of the client that is being served, if any.
};

std::shared_ptr<const Endpoint> make_playback_endpoint(std::shared_ptr<Playback> playback);

}  // namespace replicate::impl

struct rep_playback {
  std::shared_ptr<replicate::impl::Playback> shared;
};
