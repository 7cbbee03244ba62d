#include "client/interpolation/interpolation_clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace replicate::impl {
namespace {

// Samples older than this are dropped, so that a spike of delay is forgotten. At least kLeastSamples are kept.
constexpr Time kJitterWindow = 5 * kSecond;
constexpr std::size_t kLeastSamples = 9;
constexpr std::size_t kMostDelaySamples = 1024;
// The longest run of lost sends that the delay allows for. A longer run is an outage, which no bearable delay hides.
constexpr std::uint64_t kMostMissed = 4;
// After a silence this much longer than the send interval, the packets that were held up arrive in a burst. Those that
// come within kBacklogSpan count as part of it.
constexpr Time kSilence = 150 * kMillisecond;
constexpr Time kBacklogSpan = 150 * kMillisecond;

}  // namespace

InterpolationClock::InterpolationClock(std::uint32_t tick_rate, std::uint32_t send_interval, rep_tick joined_at,
                                       Time now)
    : period_(static_cast<double>(kSecond) / tick_rate),
      send_interval_(send_interval),
      joined_at_(static_cast<double>(joined_at)),
      origin_(now),
      now_(now),
      heard_at_(now),
      shown_(joined_at_ - send_interval_),
      lag_(send_interval_),
      newest_(joined_at_) {}

void InterpolationClock::arrive(rep_tick tick, std::uint64_t missed, Time now) {
  const double lateness = local(now) - static_cast<double>(tick);
  // This packet was needed as soon as the clock passed the last one that arrived, which is one send earlier, and one
  // more for each send that was lost.
  const double lag = lateness + send_interval_ * static_cast<double>(std::min(missed, kMostMissed) + 1);
  newest_ = static_cast<double>(tick);
  const bool after_silence = now - std::exchange(heard_at_, now) > kSilence + span(send_interval_);
  if (after_silence) backlog_ends_at_ = now + kBacklogSpan;
  if (after_silence || now >= backlog_ends_at_) {
    samples_.push_back({now, lag});
    mean_before_ = mean_lateness_;
    ++arrivals_;
  } else if (lag < samples_.back().lag) {
    // A burst makes one sample, that of its freshest packet. A stall of the game or the link says nothing about jitter.
    samples_.back().lag = lag;
  } else {
    return;
  }
  // The mean lateness is a moving average over 32 samples. It starts afresh after a change of more than a second.
  const double deviation = lateness - mean_before_;
  const std::uint64_t averaged = std::abs(deviation) > ticks(kSecond) ? 1 : std::min<std::uint64_t>(arrivals_, 32);
  mean_lateness_ = mean_before_ + deviation / static_cast<double>(averaged);
  while (samples_.size() > (now - samples_.front().at > kJitterWindow ? kLeastSamples : kMostDelaySamples))
    samples_.pop_front();

  // The clock aims for the second worst sample, plus a small margin. So one stray packet costs a few extrapolated
  // frames, and not seconds of extra delay.
  double worst = -INFINITY;
  double second = -INFINITY;
  for (const DelaySample& sample : samples_) {
    second = std::max(second, std::min(worst, sample.lag));
    worst = std::max(worst, sample.lag);
  }
  lag_ = (samples_.size() >= kLeastSamples ? second : worst) + 0.1;
}

// Advances the shown tick by the time that has passed, plus a limited correction towards its target.
void InterpolationClock::advance(Time now) {
  const double passed = ticks(now - std::exchange(now_, now));
  const double target = local(now) - lag_;
  const double behind = target - (shown_ + passed);
  const double second = ticks(kSecond);
  // The clock's rate changes by a few percent for everyday errors, and by up to a half for errors of half a second.
  const double most = passed * std::clamp(std::abs(behind) / second, behind < 0 ? 0.08 : 0.04, 0.5);
  // A host that has stalled never makes up its lost ticks, so the clock has run far beyond the newest state. It jumps
  // back, because there would be nothing to interpolate until the host had caught up with it.
  const bool overran = behind < -second && shown_ > newest_ && now >= backlog_ends_at_;
  shown_ = behind > second || overran ? target : shown_ + passed + std::clamp(behind, -most, most);
}

}  // namespace replicate::impl
