#include "client/connection/ack_pacer.h"

#include <algorithm>

namespace replicate::impl {
namespace {

// What IP, UDP, ENet and encryption add to each packet.
constexpr std::size_t kHeaderBytes = 60;
// The rate while pacing, headers included. It is enough for 60 ordinary AckPackets a second, which is the most that a
// game of 30 ticks a second makes.
constexpr Time kBytesASecond = 5000;
constexpr Time kLongestWait = 200 * kMillisecond;
constexpr Time kLongestWaitWithoutQueue = 50 * kMillisecond;

// A queue is taken to begin when the round trip is kQueued above its minimum, and to end below kDrained. A delay of
// less than kQueued may well be jitter, or a queue in the other direction.
constexpr Time kQueued = 100 * kMillisecond;
constexpr Time kDrained = 50 * kMillisecond;
constexpr Time kLeastRoundTripPeriod = 10 * kSecond;

// A queue that returns within this time after pacing has stopped is blamed on the stop.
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
    // The client was pacing already, so it did not cause this queue, and the hold stays as it is.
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
  // A packet holds only as many input frames as fit. Each frame must still go in about three packets, to survive loss.
  if (span != 0) wait = std::min(wait, span / 3);
  // The wait is counted from when the packet could have gone, so that waiting for the game's next frame does not lower
  // the rate further.
  next_at_ = std::max(next_at_, now - wait) + wait;
}

}  // namespace replicate::impl
