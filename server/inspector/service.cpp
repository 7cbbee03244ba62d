#include "server/inspector/service.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "cli/log.h"
#include "server/inspector/json.h"
#include "server/inspector/page.h"

namespace replicate::server::inspector {
namespace {

constexpr std::size_t kMostSpaces = 2000;
constexpr std::size_t kLongestReason = 200;

// The id is random, since a clock can read the same after a reboot or on another machine. It is small enough for a
// double to hold exactly.
std::uint64_t new_run_id() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>(1, std::uint64_t{1} << 53U)(source);
}

// Gives the milliseconds of each phase, to the nearest microsecond.
json::array describe_tick(const TickCost& cost) {
  return json_array(cost, [](Time time) { return std::round(cli::in_ms(time) * 1000) / 1000; });
}

json::object describe_schema(const SchemaClients& schema) {
  return {{"fingerprint", fmt::format("{:016x}", schema.fingerprint)}, {"clients", schema.clients}};
}

}  // namespace

Service::Service(World world, Schema schema, Controls& controls)
    : inspected_{world, std::move(schema)}, controls_(controls), meter_(world), run_(new_run_id()) {}

void Service::add(http::Routes& routes, const char* method, const char* path,
                  std::function<http::Formatter(const Query&)> answer) const {
  routes.on_tick_thread(method, path, [run = run_, answer = std::move(answer)](const http::Request& request) {
    try {
      const Query query(request);
      if (query.number("run").value_or(run) != run) {
        throw RequestError(kConflict, "the server has restarted, and the request was meant for another run");
      }
      return answer(query);
    } catch (const RequestError& error) {
      return http::ready(http::text_response(error.status, error.what()));
    }
  });
}

void Service::add_routes(http::Routes& routes) {
  for (const PageFile& file : page_files()) {
    routes.on_http_thread("GET", std::string(file.path), [file](const http::Request&) {
      return http::Response{200, std::string(file.content_type), std::string(file.body)};
    });
  }
  const auto read = [&](const char* path, auto reply) {
    add(routes, "GET", path, [this, reply](const Query& query) { return reply(inspected_, query); });
  };
  read("/api/schema", schema_reply);
  read("/api/map", map_reply);
  read("/api/objects", objects_reply);
  read("/api/object", object_reply);
  read("/api/clients", clients_reply);
  read("/api/client", client_reply);
  add(routes, "GET", "/api/status", [this](const Query&) { return status(); });
  add(routes, "GET", "/api/costs", [this](const Query& query) {
    return meter_.reply(query.text("client") ? query.client(inspected_.world) : Connection{});
  });
  add(routes, "POST", "/api/kick", [this](const Query& query) { return kick(query); });
  add(routes, "POST", "/api/pause", [this](const Query&) { return set_paused(true); });
  add(routes, "POST", "/api/resume", [this](const Query&) { return set_paused(false); });
}

void Service::after_tick(const ServerStats& stats, const TickCost& cost) {
  stats_ = stats;
  costs_[ticks_++ % kTicksKept] = cost;
  meter_.stop_if_idle(stats.ticked_at);
}

http::Formatter Service::status() const {
  std::vector<TickCost> costs;
  for (std::size_t i = ticks_ - std::min(ticks_, kTicksKept); i < ticks_; ++i) costs.push_back(costs_[i % kTicksKept]);
  std::vector<std::size_t> counts;
  for (const TypeInfo& type : inspected_.schema.types()) {
    counts.push_back(type.kind == REP_KIND_OBJECT ? rep_world_count(inspected_.world.handle(), type.type) : 0);
  }
  std::vector<rep_space> spaces(kMostSpaces);
  spaces.resize(std::min(kMostSpaces, rep_world_spaces(inspected_.world.handle(), spaces.data(), spaces.size())));
  return [costs = std::move(costs), counts = std::move(counts), spaces = std::move(spaces), stats = stats_,
          paused = controls_.paused(), metering = meter_.running(), run = run_] {
    return json_response({{"run", json_id(run)},
                          {"tick", stats.tick},
                          {"time_ms", static_cast<std::uint64_t>(cli::in_ms(stats.ticked_at))},
                          {"period_ms", json_real(cli::in_ms(stats.period))},
                          {"paused", paused},
                          {"draining", stats.draining},
                          {"metering", metering},
                          {"clients", stats.host.connections},
                          {"max_clients", stats.max_clients},
                          {"schemas", json_array(stats.schemas, describe_schema)},
                          {"objects", stats.host.objects},
                          {"spaces", json::array(spaces.begin(), spaces.end())},
                          {"overruns", stats.overruns},
                          {"bytes_out", stats.host.bytes_out},
                          {"bytes_in", stats.host.bytes_in},
                          {"counts", json::array(counts.begin(), counts.end())},
                          {"phases", json::array(kPhaseNames.begin(), kPhaseNames.end())},
                          {"ticks", json_array(costs, describe_tick)}});
  };
}

http::Formatter Service::kick(const Query& query) {
  const Connection client = query.client(inspected_.world);
  std::string reason = cli::one_line(query.text("reason").value_or(""));
  if (reason.size() > kLongestReason) {
    throw RequestError(kBadRequest,
                       fmt::format("reason must be at most {} bytes, not {}", kLongestReason, reason.size()));
  }
  if (reason.empty()) reason = "kicked by the operator";
  inspected_.world.kick(client, reason);
  cli::log(fmt::format("the inspector kicked client {}: {}", client.id, reason));
  return http::ready(json_response({{"kicked", json_id(client.id)}}));
}

http::Formatter Service::set_paused(bool paused) {
  controls_.set_paused(paused);
  return http::ready(json_response({{"paused", paused}}));
}

}  // namespace replicate::server::inspector
