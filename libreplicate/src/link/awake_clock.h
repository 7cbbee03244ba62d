// The clock on which time-outs run. Its owner advances it at the start of each frame or tick.
#pragma once

#include <algorithm>
#include <optional>

#include "base/time.h"

namespace replicate::impl {

// A gap between two frames that is longer than this is a stall of the program, as at a breakpoint.
constexpr Time kLongestFrame = kSecond;

// The caller's time without the caller's own stalls. Deadlines for the other side run on it, so that the other side is
// not blamed for a silence in which nobody was listening.
class AwakeClock {
 public:
  Time advance(Time now) {
    stalled_ += std::max<Time>(0, now - last_.value_or(now) - kLongestFrame);
    last_ = now;
    return now - stalled_;
  }

 private:
  std::optional<Time> last_;
  Time stalled_ = 0;
};

}  // namespace replicate::impl
