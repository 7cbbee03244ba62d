#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>

#include "base/time.h"

namespace replicate::impl::ring {

// When to release each tick, so that shipments of several become even play. It holds the worst lateness of the last
// few seconds, and changes timing only.
class PlayoutClock {
 public:
  explicit PlayoutClock(std::uint32_t tick_rate) : period_(kSecond / tick_rate) {}

  // The ticks from this index on have just become complete.
  void arrive(std::uint64_t index, Time now) {
    constexpr Time kWindow = 2 * kSecond;
    constexpr std::size_t kLeastRemembered = 6;
    const Time needed = now - span(index);
    origin_ = arrivals_.empty() ? needed : std::max(origin_, needed);
    arrivals_.push_back({now, needed});
    while (arrivals_.size() > kLeastRemembered && now - arrivals_.front().at > kWindow) arrivals_.pop_front();
  }

  // Gives back what is no longer needed, by playing a little faster.
  void advance(Time now) {
    const Time passed = now - std::exchange(now_, now);
    if (arrivals_.empty()) return;
    const Time excess = origin_ - std::ranges::max(arrivals_, {}, &Arrival::needed).needed;
    origin_ -= std::clamp<Time>(excess, 0, passed / (excess > kSecond / 4 ? 3 : 10));
  }

  Time due_at(std::uint64_t index) const { return origin_ + span(index); }

 private:
  struct Arrival {
    Time at = 0;
    Time needed = 0;  // The earliest origin with which its first tick was not late.
  };

  Time span(std::uint64_t ticks) const { return static_cast<Time>(ticks) * period_; }

  Time period_;
  Time origin_ = 0;
  Time now_ = 0;
  std::deque<Arrival> arrivals_;
};

}  // namespace replicate::impl::ring
