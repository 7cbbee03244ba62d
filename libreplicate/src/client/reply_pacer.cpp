#include "client/reply_pacer.h"

#include <algorithm>
#include <utility>

namespace replicate::impl {
namespace {

// Of IP, UDP, ENet and encryption.
constexpr std::size_t kHeaderBytes = 60;
// Bytes a second. It holds 60 ordinary replies, which is the most that a game of 30 ticks a second makes.
constexpr double kLeastLimit = 5000;
// Delay beyond the least round trip. Less than the first may well be jitter, or a queue in the other direction.
constexpr Time kQueued = 100 * kMillisecond;
constexpr Time kFlooded = 300 * kMillisecond;
constexpr Time kDrained = 50 * kMillisecond;
// A share a second. It is small, since each time that the limit proves too high the host cuts its own rate too.
constexpr double kGrowth = 0.005;
constexpr Time kLeastRoundTripPeriod = 10 * kSecond;
constexpr Time kLongestWait = 200 * kMillisecond;

}  // namespace

void ReplyPacer::sample(Time round_trip, Time now) {
  if (now >= next_period_at_) {
    least_ = {INT64_MAX, least_[0]};
    next_period_at_ = now + kLeastRoundTripPeriod;
  }
  least_[0] = std::min(least_[0], round_trip);
  if (now < sampled_at_ + kLongestWait / 2) return;
  const double elapsed = seconds(now - std::exchange(sampled_at_, now));
  const double used = static_cast<double>(std::exchange(bytes_, 0)) / elapsed;
  const Time delay = round_trip - std::ranges::min(least_);
  if (delay > kFlooded) {
    limit_ = kLeastLimit;
  } else if (delay > kQueued && now > cut_at_ + 2 * round_trip) {
    // A cut takes more than a round trip to show.
    limit_ = std::max(0.7 * (limit_ != 0 ? std::min(limit_, used) : used), kLeastLimit);
    cut_at_ = now;
  } else if (delay < kDrained) {
    limit_ = limit_ < 2 * used ? limit_ * (1 + kGrowth * std::min(elapsed, 1.0)) : 0;
  }
}

void ReplyPacer::spend(std::size_t bytes, Time now) {
  bytes_ += bytes + kHeaderBytes;
  if (limit_ == 0) return;
  const auto wait = static_cast<Time>(static_cast<double>(bytes + kHeaderBytes) / limit_ * kSecond);
  // Counted from when it could have gone, so that waiting for a frame does not lower the rate further.
  next_at_ = std::max(next_at_, now - wait) + std::min(wait, kLongestWait);
}

}  // namespace replicate::impl
