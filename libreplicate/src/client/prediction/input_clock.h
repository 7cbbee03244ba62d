// Decides when the client takes a new step, and so makes an input frame.
//
// The host consumes one frame in each tick, from a queue that absorbs jitter. If that queue runs dry, the host must
// step without the client's input, and the client mispredicts. If it is long, inputs are delayed for nothing. So each
// state packet reports the queue's depth, and this clock runs up to 4% faster or slower than the tick rate to keep it
// just deep enough.
//
// ReplicationSession calls `observe` for the first packet of each tick, and `take_step` from `next_step`.
#pragma once

#include <cstdint>

#include "base/time.h"
#include "codec/state/state_packet.h"

namespace replicate::impl {

class InputClock {
 public:
  InputClock(std::uint32_t tick_rate, Time now) : period_(kSecond / tick_rate), step_length_(period_), next_at_(now) {}

  void observe(const StateHeader& header);
  bool is_due(Time now) const { return next_at_ <= now; }
  // For a game that steps again after leaving off. If that was over a second ago, none of the missed steps is made up.
  void restart_after_break(Time now);
  // Returns true if a step is due, and counts it as taken.
  bool take_step(Time now);
  // How much of the time from the last step to the next has passed, from 0 to 1.
  double phase(Time now) const;

 private:
  Time period_;       // The length of the host's tick.
  Time step_length_;  // The period, adjusted for the depth of the host's queue.
  Time next_at_;
  // The moving mean and variance of the number of input frames that wait on the host.
  double mean_ = 1.5;
  double variance_ = 0.25;
};

}  // namespace replicate::impl
