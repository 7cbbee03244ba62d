#include "server/monitoring/status_log.h"

#include <chrono>
#include <stdexcept>

#include <fmt/core.h>

#include "cli/log.h"
#include "server/process/log_queue.h"
#include "server/process/system.h"

namespace replicate::server {
namespace {

// Prints the last line of standard output, which may be the same pipe as the log. So the line must come after the log,
// and must not wait for ever if nobody reads the pipe.
void print_last(const std::string& line) {
  flush_log();
  if (!system::write_to_standard_output(line, std::chrono::seconds(2)))
    throw std::runtime_error("cannot write to standard output");
}

}  // namespace

void StatusLog::add_tick(const ServerStats& stats, const TickCost& cost) {
  all_.add(total(cost));
  recent_.add(total(cost));
  // Only the first overrun after each status line is logged at once. The next status line counts the rest.
  if (stats.overruns != overruns_ && overruns_ == before_.overruns) log_overrun(stats, cost);
  overruns_ = stats.overruns;
  if (const std::optional<Time> period = status_.take_due()) log_status(stats, *period);
}

void StatusLog::log_overrun(const ServerStats& stats, const TickCost& cost) {
  std::string parts;
  for (std::size_t i = 0; i < cost.size(); ++i) {
    parts += fmt::format("{}{} {:.1f}", i != 0 ? ", " : "", kPhaseNames[i], cli::in_ms(cost[i]));
  }
  cli::log(fmt::format("tick {} overran: it took {:.1f} ms of {:.1f} ({})", stats.tick, cli::in_ms(total(cost)),
                       cli::in_ms(stats.period), parts),
           REP_LOG_WARNING);
}

void StatusLog::log_status(const ServerStats& stats, Time period) {
  const HostStats& host = stats.host;
  const auto since = [&](std::uint64_t HostStats::*count) { return host.*count - before_.host.*count; };
  const auto kb_a_second = [&](std::uint64_t HostStats::*bytes) {
    return static_cast<double>(since(bytes)) / 1000 / cli::in_seconds(period);
  };
  cli::log(
      fmt::format("tick {}: {} clients, {} objects, {:.2f} ms a tick (p99 {:.2f}), {:.1f} kB/s out, {:.1f} kB/s in",
                  stats.tick, host.connections, host.objects, recent_.percentile(0.5), recent_.percentile(0.99),
                  kb_a_second(&HostStats::bytes_out), kb_a_second(&HostStats::bytes_in)));
  const std::uint64_t overruns = stats.overruns - before_.overruns;
  if (overruns > 1 || since(&HostStats::skipped_ticks) != 0) {
    cli::log(
        fmt::format("fell behind: {} ticks overran and {} were skipped", overruns, since(&HostStats::skipped_ticks)),
        REP_LOG_WARNING);
  }
  before_ = stats;
  recent_ = {};
}

void StatusLog::print_totals(const HostStats& host, bool json) const {
  const double p50 = all_.percentile(0.5);
  const double p99 = all_.percentile(0.99);
  cli::log(fmt::format("stopped after {} ticks of {:.2f} ms (p99 {:.2f}); {} clients joined and {} were dropped",
                       host.ticks, p50, p99, host.joined, host.dropped));
  if (!json) return;
  print_last(fmt::format(
      R"({{"ticks":{},"tick_ms_p50":{:.3f},"tick_ms_p99":{:.3f},"joined":{},"dropped":{},"resumed":{},"skipped_ticks":{},)"
      R"("overruns":{},)"
      R"("objects":{},"full":{},"delta":{},"resyncs":{},"accepted":{},"refused":{},"bytes_out":{},"bytes_in":{}}})"
      "\n",
      host.ticks, p50, p99, host.joined, host.dropped, host.resumed, host.skipped_ticks, overruns_, host.objects,
      host.full_updates, host.delta_updates, host.resyncs, host.accepted, host.refused, host.bytes_out, host.bytes_in));
}

}  // namespace replicate::server
