// A clock for tests. In each frame, advance it and pass its time to `receive`, in place of the time of a real clock.
#pragma once

#include <replicate/base.h>

namespace replicate {

// Its time passes only when it is advanced. So a test can play minutes in milliseconds, and the same way in every run.
class VirtualClock {
 public:
  constexpr explicit VirtualClock(Time start = {}) : now_(start) {}

  constexpr Time now() const { return now_; }
  // Returns the new time.
  constexpr Time advance(Time by) { return now_ += by; }

 private:
  Time now_;
};

}  // namespace replicate
