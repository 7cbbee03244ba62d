// Corrects the times at which ENet resends one peer's lost reliable packets. EnetLink runs it for each peer in the
// sweep that ends a frame's polls.
#pragma once

#include "base/time.h"
#include "link/enet/library.h"

namespace replicate::impl {

// ENet doubles the delay after each attempt, without a limit. So after an outage, it would wait as long again as the
// outage lasted. ENet also reads the wall clock, and a step of that clock would delay a resend or be taken for a round
// trip. We cannot set ENet's clock instead, since the game may share it.
class ResendTimer {
 public:
  // Call it for each new peer. It turns ENet's own time-outs off, and starts from ENet's first guess of the round trip.
  void start(ENetPeer& peer);
  // Call once a frame, after a service. `elapsed` is the caller's time since the last call.
  void correct(ENetPeer& peer, Time elapsed) {
    if (peer.roundTripTime > round_trip_ms_) limit_round_trip(peer, elapsed);
    round_trip_ms_ = peer.roundTripTime;
    if (!enet_list_empty(&peer.sentReliableCommands)) limit_delays(peer);
  }

  // Makes the next service resend everything that the peer has not acknowledged.
  static void expire(ENetPeer& peer);

 private:
  void limit_round_trip(ENetPeer& peer, Time elapsed) const;
  static void limit_delays(ENetPeer& peer);

  enet_uint32 round_trip_ms_ = 0;
};

}  // namespace replicate::impl
