#pragma once

#include <array>
#include <cstddef>

#include "base/time.h"

namespace replicate::impl {

// Spaces a client's replies out while its link is too narrow for one in every step. Inputs are repeated until they are
// acknowledged, so without this a queue would make the replies longer, and so grow.
//
// It acts while the round trip shows a queue. A passing delay looks the same, so it stops as soon as the queue has
// gone, unless the queue has come straight back before. Each time that happens, it carries on for twice as long.
class AckPacer {
 public:
  // Takes a round trip that the host has reported.
  void sample(Time round_trip, Time now);

  bool allows(Time now) const { return now >= next_at_; }
  // `span` is the time that the reply's inputs cover.
  void spend(std::size_t bytes, Time span, Time now);

 private:
  std::array<Time, 2> least_{INT64_MAX, INT64_MAX};  // The least round trip in this period and in the last.
  Time next_period_at_ = INT64_MIN;
  bool queued_ = false;
  Time hold_ = 0;  // For how long it carries on after a queue.
  Time hold_until_ = INT64_MIN;
  Time next_at_ = INT64_MIN;
};

}  // namespace replicate::impl
