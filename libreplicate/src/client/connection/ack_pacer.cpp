#include "client/connection/ack_pacer.h"

#include <algorithm>

namespace replicate::impl {
namespace {

// Of IP, UDP, ENet and encryption.
constexpr std::size_t kHeaderBytes = 60;
// With headers. It holds 60 ordinary replies, which is the most that a game of 30 ticks a second makes.
constexpr Time kBytesASecond = 5000;
constexpr Time kLongestWait = 200 * kMillisecond;
constexpr Time kLongestWaitWithoutQueue = 50 * kMillisecond;

// Delay beyond the least round trip. Less than the first may well be jitter, or a queue in the other direction.
constexpr Time kQueued = 100 * kMillisecond;
constexpr Time kDrained = 50 * kMillisecond;
constexpr Time kLeastRoundTripPeriod = 10 * kSecond;

constexpr Time kQuickReturn = 3 * kSecond;
constexpr Time kShortestHold = 8 * kSecond;
constexpr Time kLongestHold = 64 * kSecond;

}  // namespace

void AckPacer::sample(Time round_trip, Time now) {
  if (now >= next_period_at_) {
    least_ = {INT64_MAX, least_[0]};
    next_period_at_ = now + kLeastRoundTripPeriod;
  }
  least_[0] = std::min(least_[0], round_trip);
  const Time delay = round_trip - std::ranges::min(least_);
  if (!queued_ && delay > kQueued) {
    queued_ = true;
    // A queue during a hold is not of our making, and says nothing.
    if (now < hold_until_) return;
    hold_ = now < hold_until_ + kQuickReturn ? std::clamp(2 * hold_, kShortestHold, kLongestHold) : 0;
  } else if (queued_ && delay < kDrained) {
    queued_ = false;
    if (now >= hold_until_) hold_until_ = now + hold_;
  }
}

void AckPacer::spend(std::size_t bytes, Time span, Time now) {
  if (!queued_ && now >= hold_until_) return;
  Time wait = std::min(static_cast<Time>(bytes + kHeaderBytes) * kSecond / kBytesASecond,
                       queued_ ? kLongestWait : kLongestWaitWithoutQueue);
  // A reply holds only as many inputs as fit, and each must still go in several.
  if (span != 0) wait = std::min(wait, span / 3);
  // Counted from when it could have gone, so that waiting for a frame does not lower the rate further.
  next_at_ = std::max(next_at_, now - wait) + wait;
}

}  // namespace replicate::impl
