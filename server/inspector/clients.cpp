#include <string>
#include <vector>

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
};

Row read_row(World world, Connection connection) {
  return {connection, world.stats(connection).value_or(ConnectionStats{}),
          std::string(world.identity(connection).user)};
}

std::string describe_row(const Row& row) {
  const ConnectionStats& stats = row.stats;
  const char* state = stats.ready ? "ready" : "loading";
  return JsonObject()
      .id("id", row.connection.id)
      .text("user", row.user)
      .text("address", stats.address)
      .text("state", stats.away ? "away" : state)
      .real("round_trip_ms", cli::in_ms(Time(stats.round_trip)))
      .real("loss", stats.loss)
      .count("budget", stats.budget)
      .count("relevant", stats.relevant)
      .count("bytes_out", stats.bytes_out)
      .str();
}

}  // namespace

http::Formatter clients_reply(const InspectedWorld& inspected, const Query& /*query*/) {
  const World world = inspected.world;
  std::vector<Row> rows;
  for (const Connection connection : world.connections()) rows.push_back(read_row(world, connection));
  return [rows = std::move(rows), now = cli::now()] {
    return JsonObject()
        .count("time_ms", static_cast<std::uint64_t>(cli::in_ms(now)))
        .raw("clients", json_array(rows, describe_row))
        .response();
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
      return JsonObject().id("id", item.first).count("type", item.second).str();
    };
    return JsonObject()
        .raw("client", describe_row(row))
        .count("team", team.id)
        .count("full_budget", details.full_budget)
        .flag("contested", details.contested)
        .count("stale", details.stale)
        .count("most_staleness", details.most_staleness)
        .count("owned", details.owned)
        .raw("first_owned", json_array(owned, write))
        .response();
  };
}

}  // namespace replicate::server::inspector
