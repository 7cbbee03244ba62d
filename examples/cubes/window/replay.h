// A recording or a clip, with the ordinary client that plays it. The scene draws that client as it does a live one.
// Each frame calls receive(), and draws afterwards.
#pragma once

#include <utility>

#include <replicate/client.h>
#include <replicate/recording.h>

#include "scenery.h"

namespace cubes {

class Replay : public Scenery {
 public:
  explicit Replay(rep::Playback playback) : playback_(std::move(playback)) { client_.connect(playback_.endpoint()); }

  // `elapsed` is the seconds of real time since the last call. Returns the seconds of the recording that they stand
  // for.
  float receive(rep::Time now, float elapsed);

  rep::Playback& playback() { return playback_; }
  const rep::Playback& playback() const { return playback_; }
  const rep::Client& client() const { return client_; }
  bool at_end() const;
  // Why the client cannot play the recording, as when that is another game's.
  const rep::Error& error() const { return error_; }

  using Scenery::on;
  void on(const rep::Disconnected& disconnected) { error_ = disconnected.error; }

 private:
  rep::Playback playback_;
  rep::Client client_{net::schema()};
  rep::Error error_;
};

}  // namespace cubes
