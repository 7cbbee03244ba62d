#pragma once

#include "cli/process.h"
#include "server/monitoring/server_stats.h"
#include "server/monitoring/tick_percentiles.h"

namespace replicate::server {

// The server's figures in its log: a status line every few seconds, overruns, and the totals at the end.
class StatusLog {
 public:
  void add_tick(const ServerStats& stats, const TickCost& cost);
  void print_totals(const HostStats& host, bool json) const;

 private:
  static void log_overrun(const ServerStats& stats, const TickCost& cost);
  void log_status(const ServerStats& stats, Time period);

  TickPercentiles all_;
  TickPercentiles recent_;
  ServerStats before_;  // At the last status line.
  std::uint64_t overruns_ = 0;
  cli::Interval status_{std::chrono::seconds(5)};
};

}  // namespace replicate::server
