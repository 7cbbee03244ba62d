#pragma once

#include <cstdint>

#include "base/time.h"
#include "codec/state/state_packet.h"

namespace replicate::impl {

// When to step: at the host's rate, a little faster or slower so that a small cushion of inputs waits there.
class InputClock {
 public:
  InputClock(std::uint32_t tick_rate, Time now) : period_(kSecond / tick_rate), step_length_(period_), next_at_(now) {}

  void observe(const StateHeader& header);
  bool take_step(Time now);
  // How much of the time from the last step to the next has passed.
  double phase(Time now) const;

 private:
  Time period_;
  Time step_length_;
  Time next_at_;
  // Of the frames that wait on the host.
  double mean_ = 1.5;
  double variance_ = 0.25;
};

}  // namespace replicate::impl
