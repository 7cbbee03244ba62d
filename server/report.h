#pragma once

#include "cli/process.h"
#include "server/tick_times.h"
#include "server/vitals.h"

namespace replicate::server {

// The server's figures in its log: a status line every few seconds, overruns, and the totals at the end.
class Report {
 public:
  void add_tick(const Vitals& vitals, const TickCost& cost);
  void print_totals(const HostStats& stats, bool json) const;

 private:
  static void log_overrun(const Vitals& vitals, const TickCost& cost);
  void log_status(const Vitals& vitals, Time period);

  TickTimes all_;
  TickTimes recent_;
  Vitals before_;  // At the last status line.
  std::uint64_t overruns_ = 0;
  cli::Interval status_{std::chrono::seconds(5)};
};

}  // namespace replicate::server
