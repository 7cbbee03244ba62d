// The moment that a frame shows, and the host's rates, by which to measure ticks. ReplicationSession makes one in each
// frame, once the packets have been read.
#pragma once

#include "base/time.h"

namespace replicate::impl {

struct RenderTime {
  Time now = 0;
  double shown = 0;          // The tick that is shown, with its fraction.
  double send_interval = 1;  // The ticks from one of the host's sends to the next.
  double tick_rate = 30;     // Ticks a second.
  double lead = 0;           // How many ticks the predicted timeline is ahead of `shown`.
};

}  // namespace replicate::impl
