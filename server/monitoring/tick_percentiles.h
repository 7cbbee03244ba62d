#pragma once

#include <array>
#include <cstdint>

#include <replicate/base.h>

namespace replicate::server {

// How long ticks took, in fixed memory however long the server runs. Percentiles are within 1% from 1 µs to a minute.
class TickPercentiles {
 public:
  void add(Time time);
  // In milliseconds, for a share from 0 to 1. It is 0 before the first tick.
  double percentile(double share) const;

 private:
  std::array<std::uint64_t, 1024> buckets_{};
  std::uint64_t count_ = 0;
};

}  // namespace replicate::server
