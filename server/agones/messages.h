// Reads and writes the JSON of the Agones sidecar's REST interface, in which 64-bit integers are strings. Lifecycle
// uses it for its requests.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/agones/allocation.h"
#include "server/agones/player_counter.h"

namespace replicate::server::agones {

// Both readers return nothing if the text is not a reply of the expected kind.
std::optional<GameServerState> read_game_server(std::string_view text);
std::optional<Counter> read_counter(std::string_view text);

// The body of a request that adds to a counter's count and sets its capacity.
std::string counter_update(std::int64_t difference, std::int64_t capacity);

}  // namespace replicate::server::agones
