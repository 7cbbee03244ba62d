// The replies that only read the world. Each runs on the tick thread, throws a Refusal for a bad query, and copies what
// its formatter needs. docs/inspector.md has the formats.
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
