// Lets a test choose the wire level that the clients of a release's `wire` program offer. The program is frozen, so its
// calls of rep_client_create are renamed when it is compiled, and come here. The level is in the variable WIRE_LEVEL.
#undef rep_client_create

#include <cstdint>
#include <cstdlib>
#include <string>

#include <replicate/c/client.h>

extern "C" rep_client* create_client_at_wire_level(const rep_schema* schema, const rep_client_config* given) {
  rep_client_config config = *given;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the program has one thread.
  if (const char* level = std::getenv("WIRE_LEVEL")) config.wire_level = static_cast<std::uint32_t>(std::stoi(level));
  return rep_client_create(schema, &config);
}
