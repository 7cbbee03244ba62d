// What probes and scrapers read. It comes from the board, so it is there even when the tick thread is stuck.
#pragma once

#include <string>

#include "server/http/routes.h"
#include "server/monitoring/server_stats.h"

namespace replicate::server {

struct Build {
  std::string module_path;
  std::string id;
};

// Adds /healthz, and /metrics in Prometheus's text format.
void add_monitoring(http::Routes& routes, const SharedStats& shared_stats, const Build& build);

}  // namespace replicate::server
