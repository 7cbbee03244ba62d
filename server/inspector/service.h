// The inspector: it adds the routes of the web page and its API, and answers for the status, pausing and kicking
// itself. Only the tick thread may use it, and does so after each tick.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "server/controls.h"
#include "server/http/routes.h"
#include "server/inspector/bandwidth_meter.h"
#include "server/inspector/replies.h"
#include "server/monitoring/server_stats.h"

namespace replicate::server::inspector {

class Service {
 public:
  Service(World world, Schema schema, Controls& controls);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  // The service must live for as long as the routes are served.
  void add_routes(http::Routes& routes);
  // Call it after each tick, before the queued requests are answered. This is all that the inspector costs while nobody
  // looks.
  void after_tick(const ServerStats& stats, const TickCost& cost);

 private:
  static constexpr std::size_t kTicksKept = 300;

  // Adds a route for the tick thread. The route refuses a request whose parameter `run` names another run of the
  // server.
  void add(http::Routes& routes, const char* method, const char* path,
           std::function<http::Formatter(const Query&)> answer) const;
  http::Formatter status() const;
  http::Formatter kick(const Query& query);
  http::Formatter set_paused(bool paused);

  InspectedWorld inspected_;
  Controls& controls_;
  BandwidthMeter meter_;
  std::uint64_t run_;  // Tells this run of the server from any other, in which the same ids mean other things.
  ServerStats stats_;
  std::array<TickCost, kTicksKept> costs_{};  // The last ticks' costs, as a ring.
  std::size_t ticks_ = 0;
};

}  // namespace replicate::server::inspector
