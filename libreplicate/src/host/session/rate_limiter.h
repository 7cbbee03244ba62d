// Limits how many packets, messages and requests for full updates a client may send each second. The host checks each
// as it arrives. The limits make room for what piles up while a client is out of touch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/time.h"

namespace replicate::impl {

// A token bucket. It holds something to a rate on average, and lets a few seconds' worth through at once.
//
// After an outage or a stall, a client sends at once what its game sent meanwhile. So the tokens that a full bucket
// would spill in that time are saved, until the client has caught up. The average stays within the rate.
class RateLimiter {
 public:
  // Returns false if that exceeds the rate.
  bool spend(std::size_t count, std::uint32_t per_second, Time now) {
    const double rate = per_second;
    const double refill = rate * std::max(0.0, seconds(now - at_));
    if (refill > spent_) spill((refill - spent_) / rate, now);
    spent_ = std::max(0.0, spent_ - refill) + static_cast<double>(count);
    at_ = now;
    const double burst = rate * seconds(kBurst);
    if (spent_ <= burst) return true;
    const double missing = (spent_ - burst) / rate;
    if (missing > saved_) return false;
    saved_ -= missing;
    spent_ = burst;
    return true;
  }

  // Call it when the client is back after being out of touch for `silence`. The savings of several silences add up, to
  // at most twice the longest of them or twice `longest_outage`, whichever is more.
  void allow_for_silence(Time silence, Time longest_outage, Time now) {
    saving_from_ = now > saving_until_ ? now - silence : std::min(saving_from_, now - silence);
    // ENet doubles its delay with each resend, so a backlog may take as long again as the silence to begin arriving.
    saving_until_ = std::max(saving_until_, now + silence + kBurst);
    most_saved_ = std::max(most_saved_, 2 * seconds(std::max(silence, longest_outage)));
  }

  // Whether the client may still be sending what piled up during a silence.
  bool catching_up(Time now) const { return now <= saving_until_ || saved_ > 0; }

 private:
  static constexpr Time kBurst = 4 * kSecond;

  // The bucket has been full for the last `span` seconds. The part of that which follows a silence is saved.
  void spill(double span, Time now) {
    saved_ = now > saving_until_ ? 0 : std::min(most_saved_, saved_ + std::min(span, seconds(now - saving_from_)));
  }

  double spent_ = 0;  // The tokens that are missing from a full bucket, as of `at_`.
  Time at_ = 0;
  double saved_ = 0;  // These two are in seconds' worth of the rate.
  double most_saved_ = 0;
  Time saving_from_ = 0;
  Time saving_until_ = INT64_MIN;
};

// Measures for how long a client was out of touch. It is in touch while it acknowledges new state, which takes both
// directions of the link and both programs.
class SilenceMeter {
 public:
  // Call it for each packet from the client, with the newest tick that the client has acknowledged. Returns the length
  // of the silence that has lasted until now, or 0 if that is no more than a usual gap.
  Time measure(std::uint32_t acknowledged, Time now) {
    const Time silence = now - since_.value_or(now);
    if (!since_ || acknowledged != acknowledged_) since_ = now;
    acknowledged_ = acknowledged;
    return silence > kLongestUsualGap ? silence : 0;
  }

 private:
  // A host sends state at least once a second.
  static constexpr Time kLongestUsualGap = 3 * kSecond / 2;

  std::optional<Time> since_;
  std::uint32_t acknowledged_ = 0;
};

}  // namespace replicate::impl
