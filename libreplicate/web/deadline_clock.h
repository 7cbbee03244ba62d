// The time on which a transport's deadlines for the other side run. It leaves out this program's own stalls, as at a
// breakpoint. It is also positive and never decreases, as QUIC needs, although a game's time need not be either.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include <replicate/base.h>

namespace replicate::web_impl {

class DeadlineClock {
 public:
  // The time until the second call of `advance`.
  static constexpr Time kStart = std::chrono::seconds(1);

  void advance(Time caller_now) {
    now_ += std::clamp(caller_now - last_.value_or(caller_now), Time::zero(), kLongestStep);
    last_ = caller_now;
  }
  Time now() const { return now_; }

 private:
  static constexpr Time kLongestStep = std::chrono::seconds(1);

  std::optional<Time> last_;
  Time now_ = kStart;
};

}  // namespace replicate::web_impl
