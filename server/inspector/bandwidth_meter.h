#pragma once

#include <optional>

#include <replicate/inspect.h>

#include "server/http/exchange.h"

namespace replicate::server::inspector {

// Has the host count where its bytes go, for only as long as somebody keeps asking.
class BandwidthMeter {
 public:
  explicit BandwidthMeter(World world) : inspector_(world) {}

  // The totals for one connection, or with none for the host.
  http::Formatter reply(Connection connection);
  void stop_if_idle(Time now);
  bool running() const { return asked_at_.has_value(); }

 private:
  Inspector inspector_;
  std::optional<Time> asked_at_;
  Time started_at_{};
};

}  // namespace replicate::server::inspector
