#pragma once

#include <array>
#include <cstddef>

#include "base/time.h"

namespace replicate::impl {

// Spaces a client's replies out while its link is too narrow for one in every step. Inputs are repeated until they are
// acknowledged, so a reply that waits loses nothing. Without this a queue would make the replies longer, and so grow.
class ReplyPacer {
 public:
  // Takes a round trip that the host has reported.
  void sample(Time round_trip, Time now);

  bool allows(Time now) const { return now >= next_at_; }
  void spend(std::size_t bytes, Time now);

 private:
  std::array<Time, 2> least_{INT64_MAX, INT64_MAX};  // The least round trip in this period and in the last.
  Time next_period_at_ = INT64_MIN;
  double limit_ = 0;  // Bytes a second with headers, or 0 for none.
  Time next_at_ = INT64_MIN;
  Time cut_at_ = INT64_MIN / 2;
  // What has been sent since the last sample.
  std::size_t bytes_ = 0;
  Time sampled_at_ = INT64_MIN / 2;
};

}  // namespace replicate::impl
