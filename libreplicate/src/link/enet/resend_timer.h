#pragma once

#include "base/time.h"
#include "link/enet/library.h"

namespace replicate::impl {

// Corrects the times at which ENet sends one peer's lost reliable packets again.
//
// ENet doubles the delay after each attempt without a limit, so after an outage it would wait as long again. It also
// reads the wall clock, so a step of that clock would put a resend off or pass for a round trip. Setting ENet's clock
// is no remedy, since the game may share it.
class ResendTimer {
 public:
  // For a new peer. Puts ENet's own time-outs out of reach, and starts from its first guess of the round trip.
  void start(ENetPeer& peer);
  // Call once a frame, after a service. `elapsed` is the caller's time since the last call.
  void correct(ENetPeer& peer, Time elapsed) {
    if (peer.roundTripTime > round_trip_ms_) limit_round_trip(peer, elapsed);
    round_trip_ms_ = peer.roundTripTime;
    if (!enet_list_empty(&peer.sentReliableCommands)) limit_delays(peer);
  }

  // Has the next service send again all that the peer has not acknowledged.
  static void expire(ENetPeer& peer);

 private:
  void limit_round_trip(ENetPeer& peer, Time elapsed) const;
  static void limit_delays(ENetPeer& peer);

  enet_uint32 round_trip_ms_ = 0;
};

}  // namespace replicate::impl
