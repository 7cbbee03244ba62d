// Writes the server's figures to its log: a status line every five seconds, ticks that overran, and the totals at the
// end. The tick thread calls it after each tick.
#pragma once

#include "cli/process.h"
#include "server/monitoring/server_stats.h"
#include "server/monitoring/tick_percentiles.h"

namespace replicate::server {

class StatusLog {
 public:
  void add_tick(const ServerStats& stats, const TickCost& cost);
  // Logs the totals of the run. With `json`, it also ends standard output with them.
  void print_totals(const HostStats& host, bool json) const;

 private:
  static void log_overrun(const ServerStats& stats, const TickCost& cost);
  void log_status(const ServerStats& stats, Time period);

  TickPercentiles all_;
  TickPercentiles recent_;  // The ticks since the last status line.
  ServerStats before_;      // The figures at the last status line.
  std::uint64_t overruns_ = 0;
  cli::Interval status_{std::chrono::seconds(5)};
};

}  // namespace replicate::server
