// Finds out quickly how much a path carries, so that a connection on a fast link need not creep up to its budget.
// Congestion asks it for extra bytes before each send, and passes on what the acknowledgements show.
//
// A probe is a short burst beyond the present rate. It is so small that it makes only a brief queue even if the path
// carries no more than that rate. A fast path delivers the burst without a delay, which proves a rate several times as
// high, and the next probe starts from there. Doubling the rate in each round trip would be slower, and would also
// flood a narrow path for as long as a round trip lasts.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/time.h"

namespace replicate::impl {

// Rates are in bytes a second.
class RateProbe {
 public:
  // Returns how many bytes this send may use beyond `rate`. A probe starts when a send first uses some of them.
  // `jitter` is how far the last few round trips lie apart.
  double allow(double rate, bool may_start, Time jitter, Time now);
  // Call it after the send, with the bytes that went beyond the rate.
  void spend(double bytes);

  // Call it for each packet that is acknowledged, and then `sample` for the newest.
  void note_delivery(std::size_t bytes, Time sent_at);
  // Returns the rate that the path has been shown to carry, or 0. `interval` is the time between sends, and
  // `usual_bytes` the size of the sends by which the round trip of the empty path was measured.
  double sample(Time round_trip, Time now, Time interval, double usual_bytes);

  // True from a probe's first send until a packet that followed its last one has been acknowledged.
  bool running() const { return running_; }

 private:
  Time least_round_trip_ = INT64_MAX;
  Time now_ = 0;  // The time of the present send.
  bool running_ = false;
  Time started_at_ = 0;
  Time last_spent_at_ = 0;
  Time jitter_ = 0;       // As it was when the probe started.
  double size_ = 0;       // The extra bytes of the whole probe.
  double left_ = 0;       // Those that have not been spent.
  double delivered_ = 0;  // The acknowledged bytes of all that has been sent since the probe started.
  double to_beat_ = 0;    // The probe has failed unless it proves this rate.
  int failures_ = 0;      // How many probes in a row have failed, counting one that has not yet succeeded.
  Time rest_until_ = INT64_MIN;
};

}  // namespace replicate::impl
