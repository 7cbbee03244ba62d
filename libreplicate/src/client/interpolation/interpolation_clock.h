// Decides which of the host's ticks the client shows, and so sets the interpolation delay.
//
// To interpolate, the client must already have the state that follows the moment that it shows. So for each tick that
// arrives, the clock notes how far behind it would have had to be for that packet to come in time. It aims to be far
// enough behind for nearly all the packets of the last few seconds, which covers their jitter and their runs of loss.
// It gets there by running a little faster or slower, and jumps only when it is more than a second out.
//
// ReplicationSession calls `arrive` for the first packet of each tick, and `advance` once a frame after the packets.
#pragma once

#include <cstdint>
#include <deque>

#include "base/time.h"

namespace replicate::impl {

class InterpolationClock {
 public:
  InterpolationClock(std::uint32_t tick_rate, std::uint32_t send_interval, rep_tick joined_at, Time now);

  // Records that the first packet of `tick` has arrived, after `missed` of the host's sends were lost.
  void arrive(rep_tick tick, std::uint64_t missed, Time now);
  void advance(Time now);

  // The tick to show, with its fraction.
  double shown() const { return shown_; }
  // The tick that would be arriving at `now` if packets had their average delay.
  double arriving(Time now) const { return local(now) - mean_lateness_; }
  // These two convert between a length of time and a number of ticks.
  double ticks(Time span) const { return static_cast<double>(span) / period_; }
  Time span(double ticks) const { return static_cast<Time>(ticks * period_); }
  double send_interval() const { return send_interval_; }

 private:
  struct DelaySample {
    Time at = 0;
    double lag = 0;  // How many ticks behind local time the clock had to be for this packet to come in time.
  };

  // Local time: the client's own time in ticks, set to equal the host's tick when the Welcome arrived. A packet's
  // *lateness* is the local time of its arrival minus its tick.
  double local(Time now) const { return ticks(now - origin_) + joined_at_; }

  double period_;         // The length of a tick, in the units of Time.
  double send_interval_;  // The ticks from one of the host's sends to the next.
  double joined_at_;
  Time origin_;  // When the Welcome arrived.
  Time now_;
  Time heard_at_;
  Time backlog_ends_at_ = INT64_MIN;  // Until then, packets count as one burst that follows a silence.
  double shown_;
  double lag_;     // How many ticks behind local time the clock aims to be.
  double newest_;  // The newest tick that has arrived.
  double mean_lateness_ = 0;
  double mean_before_ = 0;  // The mean lateness without the last sample, which may yet be replaced.
  std::uint64_t arrivals_ = 0;
  std::deque<DelaySample> samples_;
};

}  // namespace replicate::impl
