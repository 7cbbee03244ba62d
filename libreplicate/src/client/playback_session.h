// What a client has in place of a connection and a ReplicationSession while it is shown a recording. The recording
// layer implements both classes. rep_client calls `advance` in each receive, and has nothing to step or to send.
#pragma once

#include "client/replicas/replicas.h"

namespace replicate::impl {

class PlaybackSession {
 public:
  // What the client's functions of the same names return.
  struct Status {
    rep_connection connection = 0;
    rep_space space = 0;
    std::uint32_t tick_rate = 0;
    rep_tick tick = 0;
    double shown_time = 0;
  };

  virtual ~PlaybackSession() = default;
  // Gives the replicas all that has come due, and moves the shown timeline on. An error ends the session.
  virtual Error advance(Time now) = 0;

  Status status;
};

// It opens no link.
class PlaybackEndpoint : public Endpoint {
 public:
  bool is_playback() const final { return true; }
  // `schema` is the client's, and the type codecs are its own.
  virtual Error play(const rep_schema& schema, const std::vector<TypeCodec>& type_codecs, std::uint32_t max_objects,
                     Replicas& replicas, std::unique_ptr<PlaybackSession>& session) const = 0;
};

}  // namespace replicate::impl
