// Gives percentiles of how long ticks took, in fixed memory however long the server runs. The status log adds each tick
// to it.
#pragma once

#include <array>
#include <cstdint>

#include <replicate/base.h>

namespace replicate::server {

// A histogram with logarithmic buckets. Its percentiles are within 1% for times from 1 µs to a minute.
class TickPercentiles {
 public:
  void add(Time time);
  // Returns the milliseconds within which this share of the ticks ran. `share` is from 0 to 1. The result is 0 before
  // the first tick.
  double percentile(double share) const;

 private:
  std::array<std::uint64_t, 1024> buckets_{};
  std::uint64_t count_ = 0;
};

}  // namespace replicate::server
