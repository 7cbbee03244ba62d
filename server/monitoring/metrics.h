// /healthz and /metrics, which probes and scrapers read. Both are answered on the HTTP thread from SharedStats, so they
// work even when the tick thread is stuck.
#pragma once

#include <string>

#include "server/http/routes.h"
#include "server/monitoring/server_stats.h"

namespace replicate::server {

// What the metric replicate_build_info says is running.
struct Build {
  std::string module_path;
  std::string id;
};

// Adds /healthz, and /metrics in Prometheus's text format.
void add_monitoring(http::Routes& routes, const SharedStats& shared_stats, const Build& build);

}  // namespace replicate::server
