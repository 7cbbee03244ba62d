#include "server/monitoring/server_stats.h"

#include <algorithm>
#include <numeric>

#include "cli/process.h"

namespace replicate::server {

Time total(const TickCost& cost) { return std::accumulate(cost.begin(), cost.end(), Time{}); }

void Histogram::add(Time time) {
  const double ms = cli::in_ms(time);
  for (std::size_t i = 0; i < kBoundsMs.size(); ++i) at_most[i] += ms <= kBoundsMs[i] ? 1 : 0;
  ++count;
  sum += time;
}

bool ServerStats::ticking(Time now) const {
  return tick_durations.count != 0 && now - ticked_at <= std::max<Time>(std::chrono::seconds(2), 3 * period);
}

void SharedStats::publish(const ServerStats& stats) {
  const std::scoped_lock lock(mutex_);
  stats_ = stats;
}

ServerStats SharedStats::read() const {
  const std::scoped_lock lock(mutex_);
  return stats_;
}

}  // namespace replicate::server
