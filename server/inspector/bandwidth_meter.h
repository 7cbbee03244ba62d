// Answers /api/costs, which says where the bandwidth goes. Metering costs the host time, so the first request turns it
// on, and it is turned off after a tick once nobody has asked for five seconds.
#pragma once

#include <optional>

#include <replicate/inspect.h>

#include "server/http/exchange.h"

namespace replicate::server::inspector {

class BandwidthMeter {
 public:
  explicit BandwidthMeter(World world) : inspector_(world) {}

  // Gives the totals of one connection, or of the whole host if `connection` is null.
  http::Formatter reply(Connection connection);
  void stop_if_idle(Time now);
  bool running() const { return asked_at_.has_value(); }

 private:
  Inspector inspector_;
  std::optional<Time> asked_at_;
  Time started_at_{};
};

}  // namespace replicate::server::inspector
