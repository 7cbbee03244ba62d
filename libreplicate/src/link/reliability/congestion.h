#pragma once

#include <array>
#include <cstddef>

#include "base/time.h"

namespace replicate::impl {

// How many bytes one send may use, so that a link's queue stays short. It goes by delay alone: a filling queue shows in
// the round trip before it overflows, and random loss does not show at all.
class Congestion {
 public:
  void sample(Time round_trip, Time now);

  // Call once a send, with the budget that the game allows and the time between sends. Then report what was used.
  // It allows at least `least`, or else 0, and then this send must be skipped.
  std::size_t allow(std::size_t budget, std::size_t least, Time interval, Time now);
  void spend(std::size_t bytes);

  // Bytes a send.
  std::size_t rate() const { return static_cast<std::size_t>(rate_); }

 private:
  // The least of the last few round trips, since jitter only ever adds.
  Time round_trip() const;
  double spacing(double budget, Time interval) const;
  void grow(Time delay, Time interval, double spacing);
  void note_onset(Time interval);
  void drain(Time delay, Time interval, Time now);
  void cut(double share, Time delay, Time now);

  std::array<Time, 4> recent_{};
  std::size_t samples_ = 0;
  // The round trip, averaged. Its least is that of an empty link with its usual jitter, which the luckiest packet's is
  // not. That is kept for this period and the last, so that a new route is learnt.
  Time smoothed_round_trip_ = 0;
  std::array<Time, 2> base_round_trip_{INT64_MAX, INT64_MAX};
  Time next_period_at_ = INT64_MIN;
  Time foreign_delay_ = 0;  // Delay that does not answer to our rate.
  bool was_lower_ = false;  // The last queue came at a lower rate than the one before it.

  double rate_ = 0;
  double credit_ = 0;
  double sends_waited_ = 0;
  double peak_rate_ = 0;       // The rate before any easing off, since the last cut.
  double congested_rate_ = 0;  // The last rate that the link was seen not to carry.

  // From the first sign of a queue until it is gone.
  bool draining_ = false;
  double rate_before_ = 0;
  double congested_rate_before_ = 0;
  // Since the last cut.
  Time delay_at_cut_ = 0;
  Time worst_delay_ = 0;
  Time cut_at_ = 0;
};

}  // namespace replicate::impl
