// Congestion control for the client's uplink. It spaces AckPackets out while the link is too narrow to carry one in
// every step. Inputs are repeated until they are acknowledged, so a queue on the link makes the packets longer, and
// without pacing that would make the queue grow further.
//
// The pacer acts while the round trip is well above its recent minimum, which is the sign of a queue. A passing delay
// looks the same, so the pacer stops as soon as the queue has gone. If the queue then comes straight back, the link
// really is narrow, and next time the pacer carries on for a while after the queue has gone. That while is the *hold*,
// and it doubles each time that this happens.
//
// ReplicationSession calls `sample` as state packets arrive, and `allows` and `spend` when it flushes a frame.
#pragma once

#include <array>
#include <cstddef>

#include "base/time.h"

namespace replicate::impl {

class AckPacer {
 public:
  // Takes a round trip that the host has reported.
  void sample(Time round_trip, Time now);

  // Whether an AckPacket may be sent now.
  bool allows(Time now) const { return now >= next_at_; }
  // Records that an AckPacket of this size was sent. `span` is the time that its input frames cover.
  void spend(std::size_t bytes, Time span, Time now);

 private:
  std::array<Time, 2> least_{INT64_MAX, INT64_MAX};  // The least round trip in this period and in the last.
  Time next_period_at_ = INT64_MIN;
  bool queued_ = false;  // The round trip shows a queue.
  Time hold_ = 0;        // How long pacing goes on after a queue has gone.
  Time hold_until_ = INT64_MIN;
  Time next_at_ = INT64_MIN;  // When the next AckPacket may go.
};

}  // namespace replicate::impl
