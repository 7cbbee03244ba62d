#include "link/reliability/congestion.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace replicate::impl {
namespace {

// The rate at which a connection starts, and the least that it is cut to, in bytes a second.
constexpr double kInitialRate = 12000;
constexpr double kLeastRate = 1500;
// A path that carries this many bytes a second without a sign of a queue probably carries far more.
constexpr double kBroadband = 40000;
// This many bytes may go at once beyond the rate, so that a lone burst is not held back.
constexpr double kBurst = 800;

// The headers of IP, UDP, ENet and encryption take about 60 bytes a packet, which the rate does not count. So on a path
// that has shown a queue, sends are spaced out until each carries kLeastUsefulSend bytes. They are never spaced further
// apart than kLongestSpacing.
constexpr double kLeastUsefulSend = 96;
constexpr Time kLongestSpacing = 33 * kMillisecond;

// Thresholds of queueing delay. The rate grows up to the low one, is cut above the high one, and is cut hard above the
// severe one.
constexpr Time kLowDelay = 25 * kMillisecond;
constexpr Time kHighDelay = 50 * kMillisecond;
constexpr Time kSevereDelay = 180 * kMillisecond;

// Foreign delay is that which others cause, such as other traffic on the path. Each sign of it adds one step, up to the
// most. A step fades away over kForeignDelayLife.
constexpr Time kForeignDelayStep = 60 * kMillisecond;
constexpr Time kMostForeignDelay = 120 * kMillisecond;
constexpr Time kForeignDelayLife = 40 * kSecond;

// The round trip of the empty path is the lowest seen in the last two periods of this length.
constexpr Time kBasePeriod = 10 * kSecond;
constexpr Time kAveraged = 16;

}  // namespace

void Congestion::sample(Time round_trip, Time now) {
  if (samples_ == 0) recent_.fill(round_trip);
  recent_[samples_++ % recent_.size()] = round_trip;
  // At first the base is simply the average, so it must not take in a probe's own queue.
  const bool averaging = averaged_ < kAveraged;
  if (!averaging || !after_probe_) {
    averaged_ = std::min(averaged_ + 1, kAveraged);
    smoothed_round_trip_ += (this->round_trip() - smoothed_round_trip_) / averaged_;
  }
  if (now >= next_period_at_) {
    base_round_trip_ = {INT64_MAX, base_round_trip_[0]};
    next_period_at_ = now + kBasePeriod;
  }
  base_round_trip_[0] = averaging ? smoothed_round_trip_ : std::min(base_round_trip_[0], smoothed_round_trip_);
  const double proven = probe_.sample(round_trip, now, interval_, kInitialRate * seconds(interval_));
  if (congested_rate_ == 0) rate_ = std::max(rate_, proven * seconds(interval_));
}

Time Congestion::round_trip() const { return std::ranges::min(recent_); }

// First adjusts the rate from the queueing delay. Then adds one send's worth of the rate to the token bucket, and
// allows what the bucket holds.
std::size_t Congestion::allow(std::size_t budget, std::size_t least, Time interval, bool may_probe, Time now) {
  interval_ = interval;
  const auto most = static_cast<double>(budget);
  const double initial = kInitialRate * seconds(interval);
  if (rate_ == 0) {
    rate_ = initial;
    credit_ = kBurst;
  }
  if (samples_ != 0) {
    foreign_delay_ = std::max<Time>(
        0, foreign_delay_ - static_cast<Time>(kForeignDelayStep * seconds(interval) / seconds(kForeignDelayLife)));
    const Time delay = round_trip() - std::ranges::min(base_round_trip_) - foreign_delay_;
    if (draining_) {
      drain(delay, interval, now);
    } else if (delay > kHighDelay) {
      rate_ = std::max(rate_, peak_rate_);
      note_onset(interval);
      cut(0.75, delay, now);
    } else if (!probing() && (credit_ < kBurst + 0.3 * rate_ || rate_ < initial || spacing(most, interval) > 1)) {
      // The rate grows only while it is being used, since an unused rate proves nothing about the path.
      grow(delay, interval, spacing(most, interval));
    }
  }
  rate_ = std::min(std::max(rate_, kLeastRate * seconds(interval)), most);
  peak_rate_ = std::min(peak_rate_, most);
  credit_ = std::min(credit_ + rate_, rate_ + kBurst);
  after_probe_ = probing() || (after_probe_ && (draining_ || !is_clear()));
  const bool may_start = may_probe && congested_rate_ == 0 && rate_ > 2 * too_narrow_at_ && rate_ < most && is_clear();
  const Time jitter = std::ranges::max(recent_) - round_trip();
  const double allowed = credit_ + probe_.allow(rate_ / seconds(interval), may_start, jitter, now);
  sends_waited_ += 1;
  if (sends_waited_ < spacing(most, interval) || credit_ < static_cast<double>(least)) return 0;
  sends_waited_ = std::min(sends_waited_ - spacing(most, interval), 1.0);
  return static_cast<std::size_t>(std::min(allowed, most));
}

// Whether the newest round trip shows an empty path.
bool Congestion::is_clear() const {
  return samples_ >= recent_.size() &&
         recent_[(samples_ - 1) % recent_.size()] - std::ranges::min(base_round_trip_) <= kLowDelay;
}

// Returns how many calls of `allow` there should be for each send that is let go.
double Congestion::spacing(double budget, Time interval) const {
  if (congested_rate_ == 0) return 1;
  return std::max(std::min(std::min(kLeastUsefulSend, budget) / rate_, seconds(kLongestSpacing) / seconds(interval)),
                  1.0);
}

void Congestion::spend(std::size_t bytes) {
  probe_.spend(static_cast<double>(bytes) - credit_);
  credit_ = std::max(0.0, credit_ - static_cast<double>(bytes));
}

// Raises the rate by a share of itself. Once the rate is more than the path carries, the queue grows with the square of
// the time that this takes to show in the round trips. So growth is slowed by that square.
void Congestion::grow(Time delay, Time interval, double spacing) {
  const double feedback_delay =
      seconds(round_trip()) + static_cast<double>(recent_.size()) * spacing * seconds(interval);
  double growth = std::clamp(0.018 / (feedback_delay * feedback_delay), 0.1, 0.8);
  if (congested_rate_ == 0 && rate_ > kBroadband * seconds(interval)) growth *= 4;
  // What was cut because of foreign delay is won back quickly, up to the rate at which a new connection starts.
  if (foreign_delay_ > 0 && rate_ < kInitialRate * seconds(interval)) growth *= 4;
  // The newest round trips show a queue before the least of the recent ones does. If they do, the rate stops growing,
  // or eases off a little.
  const Time newest = std::min(recent_[(samples_ - 1) % recent_.size()], recent_[(samples_ - 2) % recent_.size()]);
  const Time rising = delay + newest - round_trip();
  if (rising > kHighDelay && peak_rate_ != 0)
    rate_ = std::clamp(0.92 * peak_rate_, rate_ * (1 - seconds(interval)), rate_);
  if (rising > kLowDelay) return;
  // Growth slows near the rate that last caused a queue.
  const bool near_limit = rate_ > 0.75 * congested_rate_ && rate_ < 1.2 * congested_rate_;
  rate_ *= 1 + (near_limit ? growth / 3 : growth) * seconds(interval);
  peak_rate_ = rate_;
}

// Runs when a queue is first seen, and judges whose it is. Our own queue builds at much the same rate each time. A
// delay that comes back at ever lower rates is not ours, and counts as foreign.
void Congestion::note_onset(Time interval) {
  const bool lower = rate_ < 0.9 * rate_before_ || rate_ < 1.2 * kLeastRate * seconds(interval);
  if (lower && (was_lower_ || foreign_delay_ > 0))
    foreign_delay_ = std::min(foreign_delay_ + kForeignDelayStep, kMostForeignDelay);
  was_lower_ = lower;
  rate_before_ = rate_;
  congested_rate_before_ = congested_rate_;
}

// Runs in place of `grow` after a cut, until the queue is gone. If the delay turns severe, it cuts hard at once.
// Otherwise it gives the last cut time to work, and cuts again only if the delay is not falling.
void Congestion::drain(Time delay, Time interval, Time now) {
  worst_delay_ = std::max(worst_delay_, delay);
  if (delay <= kLowDelay) {
    draining_ = false;
    // A delay that went before the cut could take effect was only jitter.
    const bool jitter = congested_rate_ == rate_before_ && now < cut_at_ + round_trip();
    rate_ = jitter ? congested_rate_ : std::max(rate_, 0.8 * congested_rate_);
    // A probe's queue that one cut has drained says nothing against the rate. It only shows that probes are of no use.
    if (std::exchange(after_probe_, false) && congested_rate_ == rate_before_ && congested_rate_before_ == 0) {
      rate_ = too_narrow_at_ = std::exchange(congested_rate_, 0);
    }
  } else if (delay > kSevereDelay && delay_at_cut_ <= kSevereDelay) {
    // How fast the delay rises tells how much of the old rate was too much.
    const double excess = seconds(delay - delay_at_cut_) / seconds(now - cut_at_ + kMillisecond);
    rate_ = std::min(rate_, rate_before_ * std::max(1 - excess, 0.3));
    cut(0.6, delay, now);
    // This much delay is our own doing, so what was counted as foreign probably was too.
    foreign_delay_ = 0;
    was_lower_ = false;
  } else if (now > cut_at_ + round_trip() + 300 * kMillisecond) {
    if (delay + std::max(kLowDelay, delay / 8) < worst_delay_) {
      cut_at_ = now - round_trip();
      worst_delay_ = delay;
    } else if (rate_ <= kLeastRate * seconds(interval) && std::abs(delay - delay_at_cut_) < kHighDelay) {
      // No queue of ours stays the same while we send this little. So the route or the client's frame has grown longer.
      // The present round trip becomes the base, and the cuts are undone.
      base_round_trip_.fill(smoothed_round_trip_);
      draining_ = after_probe_ = false;
      rate_ = rate_before_;
      congested_rate_ = congested_rate_before_;
    } else {
      cut(0.5, delay, now);
    }
  }
}

void Congestion::cut(double share, Time delay, Time now) {
  draining_ = true;
  peak_rate_ = 0;
  congested_rate_ = rate_;
  rate_ *= share;
  delay_at_cut_ = worst_delay_ = delay;
  cut_at_ = now;
}

}  // namespace replicate::impl
