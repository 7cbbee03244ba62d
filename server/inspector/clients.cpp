// Answers /api/clients, which lists the connections, and /api/client, which describes one. See replies.h.
#include <string>
#include <vector>

#include <fmt/core.h>
#include <replicate/inspect.h>

#include "cli/process.h"
#include "server/inspector/json.h"
#include "server/inspector/replies.h"

namespace replicate::server::inspector {
namespace {

constexpr std::size_t kMostOwned = 8;

struct Row {
  Connection connection;
  ConnectionStats stats;
  std::string user;
  std::uint64_t fingerprint = 0;
  Space space;
};

Row read_row(World world, Connection connection) {
  return {connection, world.stats(connection).value_or(ConnectionStats{}), std::string(world.identity(connection).user),
          world.schema(connection).fingerprint(), world.space(connection)};
}

json::object describe_row(const Row& row) {
  const ConnectionStats& stats = row.stats;
  const char* state = stats.ready ? "ready" : "loading";
  return {{"id", json_id(row.connection.id)},
          {"user", row.user},
          {"address", stats.address},
          {"schema", fmt::format("{:016x}", row.fingerprint)},
          {"state", stats.away ? "away" : state},
          {"space", row.space.id},
          {"round_trip_ms", json_real(cli::in_ms(Time(stats.round_trip)))},
          {"loss", json_real(stats.loss)},
          {"budget", stats.budget},
          {"relevant", stats.relevant},
          {"bytes_out", stats.bytes_out}};
}

}  // namespace

http::Formatter clients_reply(const InspectedWorld& inspected, const Query& /*query*/) {
  const World world = inspected.world;
  std::vector<Row> rows;
  for (const Connection connection : world.connections()) rows.push_back(read_row(world, connection));
  return [rows = std::move(rows), now = cli::now()] {
    return json_response(
        {{"time_ms", static_cast<std::uint64_t>(cli::in_ms(now))}, {"clients", json_array(rows, describe_row)}});
  };
}

http::Formatter client_reply(const InspectedWorld& inspected, const Query& query) {
  const World world = inspected.world;
  const Connection client = query.client(world);
  const ConnectionDetails details = Inspector(world).details(client).value_or(ConnectionDetails{});
  std::vector<std::pair<rep_id, rep_type>> owned;
  for (const AnyId id : world.owned(client)) {
    if (owned.size() == kMostOwned) break;
    owned.emplace_back(id.bits, rep_world_type_of(world.handle(), id.bits));
  }
  return [details, owned, team = world.team(client), row = read_row(world, client)] {
    const auto write = [](const auto& item) {
      return json::object{{"id", json_id(item.first)}, {"type", item.second}};
    };
    return json_response({{"client", describe_row(row)},
                          {"team", team.id},
                          {"full_budget", details.full_budget},
                          {"contested", details.contested},
                          {"stale", details.stale},
                          {"most_staleness", details.most_staleness},
                          {"owned", details.owned},
                          {"first_owned", json_array(owned, write)}});
  };
}

}  // namespace replicate::server::inspector
