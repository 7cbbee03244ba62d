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

// The inspector's page and its API. For the tick thread alone.
class Service {
 public:
  Service(World world, Schema schema, Controls& controls);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  // The service must outlive the routes' use.
  void add_routes(http::Routes& routes);
  // Call it before the tick's requests are answered. This is all that an inspector costs while nobody looks.
  void after_tick(const ServerStats& stats, const TickCost& cost);

 private:
  static constexpr std::size_t kTicksKept = 300;

  // Adds a route that refuses a request whose `run` names another run.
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
  std::array<TickCost, kTicksKept> costs_{};  // A ring.
  std::size_t ticks_ = 0;
};

}  // namespace replicate::server::inspector
