// The handlers of the inspector's API that only read the world. Each runs on the tick thread between ticks, and copies
// what its formatter needs. Each throws a RequestError for a bad query. docs/inspector.md lists the requests.
#pragma once

#include <replicate/schema.h>
#include <replicate/world.h>

#include "server/http/exchange.h"
#include "server/inspector/query.h"

namespace replicate::server::inspector {

struct InspectedWorld {
  World world;
  Schema schema;
};

http::Formatter schema_reply(const InspectedWorld& inspected, const Query& query);
http::Formatter objects_reply(const InspectedWorld& inspected, const Query& query);
http::Formatter object_reply(const InspectedWorld& inspected, const Query& query);
http::Formatter clients_reply(const InspectedWorld& inspected, const Query& query);
http::Formatter client_reply(const InspectedWorld& inspected, const Query& query);
http::Formatter map_reply(const InspectedWorld& inspected, const Query& query);

}  // namespace replicate::server::inspector
