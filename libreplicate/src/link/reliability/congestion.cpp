#include "link/reliability/congestion.h"

#include <algorithm>
#include <cstdlib>

namespace replicate::impl {
namespace {

// Bytes a second: where a connection starts, and the least that it is cut to.
constexpr double kOpeningRate = 12000;
constexpr double kLeastRate = 1500;
// A link that carries this without a sign of a queue probably carries far more.
constexpr double kBroadband = 40000;
// What may go at once beyond the rate, so that a lone burst is not held back.
constexpr double kBurst = 800;

// The headers of IP, UDP, ENet and encryption take about 60 bytes a packet, which the rate does not count. So on a link
// that has shown a queue, sends are spaced out until each is worth this many bytes, but no further than this.
constexpr double kWorthASend = 96;
constexpr Time kLongestSpacing = 33 * kMillisecond;

// Queueing delays.
constexpr Time kCalm = 25 * kMillisecond;
constexpr Time kCongested = 50 * kMillisecond;
constexpr Time kFlooded = 180 * kMillisecond;

// Delay that is put down to others: how much more with each sign of it, the most, and how long a step of it lasts.
constexpr Time kNoiseStep = 60 * kMillisecond;
constexpr Time kMostNoise = 120 * kMillisecond;
constexpr Time kNoiseLife = 40 * kSecond;

constexpr Time kPeriod = 10 * kSecond;
constexpr std::size_t kAveraged = 16;

}  // namespace

void Congestion::sample(Time round_trip, Time now) {
  if (samples_ == 0) recent_.fill(round_trip);
  recent_[samples_++ % recent_.size()] = round_trip;
  usual_ += (this->round_trip() - usual_) / static_cast<Time>(std::min(samples_, kAveraged));
  if (now >= next_period_at_) {
    empty_ = {INT64_MAX, empty_[0]};
    next_period_at_ = now + kPeriod;
  }
  empty_[0] = samples_ <= kAveraged ? usual_ : std::min(empty_[0], usual_);
}

Time Congestion::round_trip() const { return std::ranges::min(recent_); }

std::size_t Congestion::allow(std::size_t budget, std::size_t least, Time interval, Time now) {
  const auto most = static_cast<double>(budget);
  const double opening = kOpeningRate * seconds(interval);
  if (rate_ == 0) {
    rate_ = opening;
    credit_ = kBurst;
  }
  if (samples_ != 0) {
    noise_ = std::max<Time>(0, noise_ - static_cast<Time>(kNoiseStep * seconds(interval) / seconds(kNoiseLife)));
    const Time delay = round_trip() - std::ranges::min(empty_) - noise_;
    if (draining_) {
      drain(delay, interval, now);
    } else if (delay > kCongested) {
      rate_ = std::max(rate_, grown_to_);
      note_onset(interval);
      cut(0.75, delay, now);
    } else if (credit_ < kBurst + 0.3 * rate_ || rate_ < opening || spacing(most, interval) > 1) {
      // A rate that is not being used is not proved, so it is not raised.
      grow(delay, interval, spacing(most, interval));
    }
  }
  rate_ = std::min(std::max(rate_, kLeastRate * seconds(interval)), most);
  grown_to_ = std::min(grown_to_, most);
  credit_ = std::min(credit_ + rate_, rate_ + kBurst);
  turns_waited_ += 1;
  if (turns_waited_ < spacing(most, interval) || credit_ < static_cast<double>(least)) return 0;
  turns_waited_ = std::min(turns_waited_ - spacing(most, interval), 1.0);
  return static_cast<std::size_t>(std::min(credit_, most));
}

// In calls of `allow` for each send.
double Congestion::spacing(double budget, Time interval) const {
  if (too_much_ == 0) return 1;
  return std::max(std::min(std::min(kWorthASend, budget) / rate_, seconds(kLongestSpacing) / seconds(interval)), 1.0);
}

void Congestion::spend(std::size_t bytes) { credit_ = std::max(0.0, credit_ - static_cast<double>(bytes)); }

// Beyond what the link carries, the queue grows with the square of the time that the news takes to come back.
void Congestion::grow(Time delay, Time interval, double spacing) {
  const double blind = seconds(round_trip()) + static_cast<double>(recent_.size()) * spacing * seconds(interval);
  double pace = std::clamp(0.018 / (blind * blind), 0.1, 0.8);
  if (too_much_ == 0 && rate_ > kBroadband * seconds(interval)) pace *= 4;
  // What false alarms took is won back quickly, up to the rate that a new connection is trusted with.
  if (noise_ > 0 && rate_ < kOpeningRate * seconds(interval)) pace *= 4;
  // The newest round trips tell of a queue before the least of them does.
  const Time newest = std::min(recent_[(samples_ - 1) % recent_.size()], recent_[(samples_ - 2) % recent_.size()]);
  const Time rising = delay + newest - round_trip();
  if (rising > kCongested && grown_to_ != 0)
    rate_ = std::clamp(0.92 * grown_to_, rate_ * (1 - seconds(interval)), rate_);
  if (rising > kCalm) return;
  const bool wary = rate_ > 0.75 * too_much_ && rate_ < 1.2 * too_much_;
  rate_ *= 1 + (wary ? pace / 3 : pace) * seconds(interval);
  grown_to_ = rate_;
}

// Our own queue builds at much the same rate each time. A delay that returns at ever lower rates is not ours.
void Congestion::note_onset(Time interval) {
  const bool lower = rate_ < 0.9 * rate_before_ || rate_ < 1.2 * kLeastRate * seconds(interval);
  if (lower && (was_lower_ || noise_ > 0)) noise_ = std::min(noise_ + kNoiseStep, kMostNoise);
  was_lower_ = lower;
  rate_before_ = rate_;
  too_much_before_ = too_much_;
}

void Congestion::drain(Time delay, Time interval, Time now) {
  worst_delay_ = std::max(worst_delay_, delay);
  if (delay <= kCalm) {
    draining_ = false;
    // A delay that went before the cut could take effect was only jitter.
    const bool jitter = too_much_ == rate_before_ && now < cut_at_ + round_trip();
    rate_ = jitter ? too_much_ : std::max(rate_, 0.8 * too_much_);
  } else if (delay > kFlooded && delay_at_cut_ <= kFlooded) {
    // How fast the delay rises tells how much of the old rate was too much.
    const double excess = seconds(delay - delay_at_cut_) / seconds(now - cut_at_ + kMillisecond);
    rate_ = std::min(rate_, rate_before_ * std::max(1 - excess, 0.3));
    cut(0.6, delay, now);
    // This much delay is ours, so what was put down to others probably was too.
    noise_ = 0;
    was_lower_ = false;
  } else if (now > cut_at_ + round_trip() + 300 * kMillisecond) {
    if (delay + std::max(kCalm, delay / 8) < worst_delay_) {
      cut_at_ = now - round_trip();
      worst_delay_ = delay;
    } else if (rate_ <= kLeastRate * seconds(interval) && std::abs(delay - delay_at_cut_) < kCongested) {
      // No queue of ours stays the same while we send this little, so the route or the client's frame has grown longer.
      empty_.fill(usual_);
      draining_ = false;
      rate_ = rate_before_;
      too_much_ = too_much_before_;
    } else {
      cut(0.5, delay, now);
    }
  }
}

void Congestion::cut(double share, Time delay, Time now) {
  draining_ = true;
  grown_to_ = 0;
  too_much_ = rate_;
  rate_ *= share;
  delay_at_cut_ = worst_delay_ = delay;
  cut_at_ = now;
}

}  // namespace replicate::impl
