#include "link/reliability/rate_probe.h"

#include <algorithm>

namespace replicate::impl {
namespace {

// A probe is as many bytes as the present rate sends in this time, so this is the longest queue that it can add to a
// path that carries that rate. What has not been spent after the same time lapses.
constexpr Time kProbeLength = 100 * kMillisecond;
// Both sides read their packets once a frame, so a delay of up to this much may not show in a round trip.
constexpr Time kLeastResolution = 33 * kMillisecond;
// A path that shows no delay at all is taken to carry this much more than it was given.
constexpr double kHeadroom = 1.3;
constexpr Time kNoDelay = 10 * kMillisecond;
// Heavy jitter hides what probes would show. So after some have failed, the rate is left to grow gradually for a while.
// That is long enough for it to find the limit of a narrow path, where a probe would add to the queue that growth
// makes.
constexpr double kLeastGain = 1.2;
constexpr int kMostFailures = 3;
constexpr Time kRest = 10 * kSecond;

}  // namespace

double RateProbe::allow(double rate, bool may_start, Time jitter, Time now) {
  now_ = now;
  if (!running_) {
    left_ = size_ = may_start && now >= rest_until_ ? rate * seconds(kProbeLength) : 0;
    jitter_ = jitter;
    to_beat_ = kLeastGain * rate;
  } else if (now >= started_at_ + kProbeLength || left_ < size_ / 4) {
    left_ = 0;
  }
  return left_;
}

void RateProbe::spend(double bytes) {
  if (bytes <= 0 || left_ == 0) return;
  if (!running_) {
    running_ = true;
    started_at_ = now_;
    delivered_ = 0;
    ++failures_;
  }
  left_ = std::max(0.0, left_ - bytes);
  last_spent_at_ = now_;
}

void RateProbe::note_delivery(std::size_t bytes, Time sent_at) {
  if (running_ && sent_at >= started_at_) delivered_ += static_cast<double>(bytes);
}

// The bytes that were delivered passed the path's narrowest point in the time since the probe started, less the round
// trip of the empty path. That round trip may have been measured too long, by about the jitter, so the jitter is added
// back. The result errs on the safe side.
double RateProbe::sample(Time round_trip, Time now, Time interval, double usual_bytes) {
  least_round_trip_ = std::min(least_round_trip_, round_trip);
  const Time sent_at = now - round_trip;
  if (!running_ || sent_at < started_at_) return 0;
  const Time taken = now - started_at_ - least_round_trip_ + std::max(interval, kLeastResolution) + jitter_;
  double rate = std::max(0.0, delivered_ - usual_bytes) / seconds(taken);
  if (round_trip + jitter_ <= least_round_trip_ + kNoDelay) rate *= kHeadroom;
  if (rate >= to_beat_) failures_ = 0;
  if (sent_at > last_spent_at_ && left_ == 0) {
    running_ = false;
    if (failures_ >= kMostFailures) rest_until_ = now + kRest;
  }
  return rate;
}

}  // namespace replicate::impl
