// Congestion control for one connection: how many bytes a send may use, so that the queue on the path stays short. The
// host asks before each send to the client, and SentPackets passes in a round trip whenever a packet is acknowledged.
//
// It goes by delay alone. A filling queue shows in the round trip before it overflows, and random loss does not show
// there at all. The queueing delay is the recent round trip less that of the empty path. While that delay is low, the
// rate grows. When it is high, the rate is cut, and stays down until the queue has drained. That growth is
// cautious, so until a path has shown a queue, a RateProbe may raise the rate in larger steps.
#pragma once

#include <array>
#include <cstddef>

#include "base/time.h"
#include "link/reliability/rate_probe.h"

namespace replicate::impl {

class Congestion {
 public:
  // Call it for each packet that is acknowledged, and then `sample` for the newest.
  void note_delivery(std::size_t bytes, Time sent_at) { probe_.note_delivery(bytes, sent_at); }
  void sample(Time round_trip, Time now);

  // Returns how many bytes this send may use. Call it once a send, with the budget that the game allows and the time
  // between sends. The result is at least `least`, or else it is 0 and this send must be skipped.
  std::size_t allow(std::size_t budget, std::size_t least, Time interval, bool may_probe, Time now);
  // Call it after the send, with the bytes that were used.
  void spend(std::size_t bytes);

  // The present rate, in bytes a send.
  std::size_t rate() const { return static_cast<std::size_t>(rate_); }
  // While this is true, each send should have a packet that the client acknowledges.
  bool probing() const { return probe_.running(); }

 private:
  // The least of the last few round trips. The least is the truest, since jitter only ever adds.
  Time round_trip() const;
  bool is_clear() const;
  double spacing(double budget, Time interval) const;
  void grow(Time delay, Time interval, double spacing);
  void note_onset(Time interval);
  void drain(Time delay, Time interval, Time now);
  void cut(double share, Time delay, Time now);

  std::array<Time, 4> recent_{};  // The last few round trips, as a ring.
  std::size_t samples_ = 0;
  // A moving average of round_trip(), and how many samples it has taken in, up to its length.
  Time smoothed_round_trip_ = 0;
  Time averaged_ = 0;
  // The lowest smoothed round trip of this period, and of the last. It stands for the empty path with its usual jitter,
  // which the single fastest packet would not. Older periods are forgotten, so that a new route is learnt.
  std::array<Time, 2> base_round_trip_{INT64_MAX, INT64_MAX};
  Time next_period_at_ = INT64_MIN;
  Time foreign_delay_ = 0;  // Delay that does not respond to our rate, and so is not held against it.
  bool was_lower_ = false;  // Whether the last queue built up at a lower rate than the one before it.

  double rate_ = 0;            // Bytes a send, as are all the rates here.
  double credit_ = 0;          // A token bucket: the bytes that may be sent now.
  double sends_waited_ = 0;    // Calls of `allow` since the last one that let a send go.
  double peak_rate_ = 0;       // The rate that growth has reached since the last cut, before any easing off.
  double congested_rate_ = 0;  // The last rate that the path was seen not to carry, or 0.

  RateProbe probe_;
  Time interval_ = 0;         // The time between sends.
  bool after_probe_ = false;  // No round trip has shown an empty path since a probe started.
  double too_narrow_at_ = 0;  // The last rate at which a probe left a queue, or 0.

  // True from the first sign of a queue until the queue is gone.
  bool draining_ = false;
  double rate_before_ = 0;            // `rate_` when the latest queue was first seen.
  double congested_rate_before_ = 0;  // `congested_rate_` at that same moment.
  // The queueing delay at the last cut.
  Time delay_at_cut_ = 0;
  Time worst_delay_ = 0;  // The highest queueing delay since `cut_at_`.
  Time cut_at_ = 0;       // When the rate was last cut. It moves on while the delay keeps falling.
};

}  // namespace replicate::impl
