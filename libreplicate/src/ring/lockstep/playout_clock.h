// The ring's jitter buffer. A lap completes several ticks at once, and this clock says when to release each of them, so
// that the game gets its turns at an even pace. It changes only the timing of turns, and never their contents.
//
// Each tick is due one period after the one before, counted from an *origin*. A late arrival moves the origin later at
// once. The origin then creeps back, as far as the worst arrival of the last two seconds allows.
//
// MatchSession calls `advance` and `arrive` while the ring receives, and `due_at` before each turn.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>

#include "base/time.h"

namespace replicate::impl::ring {

class PlayoutClock {
 public:
  explicit PlayoutClock(std::uint32_t tick_rate) : period_(kSecond / tick_rate) {}

  // Records that the ticks from `index` on have just become complete.
  void arrive(std::uint64_t index, Time now) {
    constexpr Time kWindow = 2 * kSecond;
    constexpr std::size_t kLeastRemembered = 6;
    const Time needed = now - span(index);
    origin_ = arrivals_.empty() ? needed : std::max(origin_, needed);
    arrivals_.push_back({now, needed});
    while (arrivals_.size() > kLeastRemembered && now - arrivals_.front().at > kWindow) arrivals_.pop_front();
  }

  // Sheds the delay that is no longer needed, by playing a little faster.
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
    Time needed = 0;  // The earliest origin with which the first of these ticks would not have been late.
  };

  Time span(std::uint64_t ticks) const { return static_cast<Time>(ticks) * period_; }

  Time period_;
  Time origin_ = 0;
  Time now_ = 0;
  std::deque<Arrival> arrivals_;
};

}  // namespace replicate::impl::ring
