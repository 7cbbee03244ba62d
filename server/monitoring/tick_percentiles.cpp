#include "server/monitoring/tick_percentiles.h"

#include <algorithm>
#include <cmath>

#include "cli/process.h"

namespace replicate::server {
namespace {

// Bucket i holds the times nearest to kShortestMs * kGrowth^i.
constexpr double kShortestMs = 0.001;
constexpr double kGrowth = 1.02;

}  // namespace

void TickPercentiles::add(Time time) {
  const double ms = std::max(kShortestMs, cli::in_ms(time));
  const auto bucket = static_cast<std::size_t>(std::lround(std::log(ms / kShortestMs) / std::log(kGrowth)));
  ++buckets_[std::min(bucket, buckets_.size() - 1)];
  ++count_;
}

double TickPercentiles::percentile(double share) const {
  const double wanted = share * static_cast<double>(count_);
  std::uint64_t seen = 0;
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    seen += buckets_[i];
    if (seen != 0 && static_cast<double>(seen) >= wanted) return kShortestMs * std::pow(kGrowth, i);
  }
  return 0;
}

}  // namespace replicate::server
