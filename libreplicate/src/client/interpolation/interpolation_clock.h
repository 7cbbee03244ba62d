#pragma once

#include <cstdint>
#include <deque>

#include "base/time.h"

namespace replicate::impl {

// Which of the host's ticks to show: far enough behind the arriving ones to ride out the jitter and the runs of loss of
// the last few seconds.
class InterpolationClock {
 public:
  InterpolationClock(std::uint32_t tick_rate, std::uint32_t send_interval, rep_tick joined_at, Time now);

  // The first packet of a tick has come, after so many were missed.
  void arrive(rep_tick tick, std::uint64_t missed, Time now);
  void advance(Time now);

  // These are in ticks.
  double shown() const { return shown_; }
  double arriving(Time now) const { return local(now) - mean_lateness_; }
  double ticks(Time span) const { return static_cast<double>(span) / period_; }
  Time span(double ticks) const { return static_cast<Time>(ticks * period_); }
  double send_interval() const { return send_interval_; }

 private:
  // How far behind local time the shown tick had to be, for this packet to come before it was needed.
  struct DelaySample {
    Time at = 0;
    double lag = 0;
  };

  double local(Time now) const { return ticks(now - origin_) + joined_at_; }

  double period_;
  double send_interval_;
  double joined_at_;
  Time origin_;
  Time now_;
  Time heard_at_;
  Time backlog_ends_at_ = INT64_MIN;
  double shown_;
  double lag_;
  double newest_;
  double mean_lateness_ = 0;
  double mean_before_ = 0;  // Without the last need.
  std::uint64_t arrivals_ = 0;
  std::deque<DelaySample> samples_;
};

}  // namespace replicate::impl
