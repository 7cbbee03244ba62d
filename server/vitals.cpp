#include "server/vitals.h"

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

bool Vitals::ticking(Time now) const {
  return whole.count != 0 && now - ticked_at <= std::max<Time>(std::chrono::seconds(2), 3 * period);
}

void VitalsBoard::post(const Vitals& vitals) {
  const std::scoped_lock lock(mutex_);
  vitals_ = vitals;
}

Vitals VitalsBoard::read() const {
  const std::scoped_lock lock(mutex_);
  return vitals_;
}

}  // namespace replicate::server
