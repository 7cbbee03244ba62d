#include "server/inspector/bandwidth_meter.h"

#include <algorithm>
#include <array>

#include "cli/process.h"
#include "server/inspector/json.h"

namespace replicate::server::inspector {
namespace {

constexpr Time kIdle = std::chrono::seconds(5);
// These names are in the order of rep_cost_kind.
constexpr std::array kCostKinds{"full", "delta", "removal", "message", "outcome", "packet", "other"};

json::object describe_cost(const CostItem& item) {
  return {{"kind", kCostKinds[std::min<std::size_t>(item.kind, REP_COST_OTHER)]},
          {"type", item.type},
          {"field", item.field},
          {"inbound", item.inbound},
          {"count", item.count},
          {"bits", item.bits}};
}

}  // namespace

http::Formatter BandwidthMeter::reply(Connection connection) {
  const Time now = cli::now();
  if (!running()) {
    inspector_.set_metering(true);
    started_at_ = now;
  }
  asked_at_ = now;
  return [costs = connection ? inspector_.costs(connection) : inspector_.costs(), now, start = started_at_] {
    return json_response({{"since_ms", static_cast<std::uint64_t>(cli::in_ms(start))},
                          {"time_ms", static_cast<std::uint64_t>(cli::in_ms(now))},
                          {"costs", json_array(costs, describe_cost)}});
  };
}

void BandwidthMeter::stop_if_idle(Time now) {
  if (!asked_at_ || now - *asked_at_ < kIdle) return;
  asked_at_.reset();
  inspector_.set_metering(false);
}

}  // namespace replicate::server::inspector
