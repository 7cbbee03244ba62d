#include "host/versions/mismatch.h"

#include <algorithm>

#include <fmt/core.h>

namespace replicate::impl {
namespace {

// A fingerprint does not say which of two schemas came first. A client that accepts the host's schema is surely the
// newer. Otherwise the revisions decide, if the client has sent one and they differ.
const char* advice(const Schema& schema, std::uint32_t revision, const envelope::Join& join) {
  if (std::ranges::count(join.accepts, schema.fingerprint) != 0 || join.revision > revision)
    return "your game is newer than this server; choose another server, or wait until this one is updated";
  if (join.revision != 0 && join.revision < revision) return "your game is too old for this server; update it";
  return "your game and this server are different versions; update the game, or if it is up to date, choose another "
         "server";
}

}  // namespace

Error schema_mismatch(const Schema& schema, std::uint32_t revision, const envelope::Join& join) {
  return {REP_SCHEMA_MISMATCH,
          fmt::format("{} (the schemas differ: the host's fingerprint is {:016x} and the client's {:016x})",
                      advice(schema, revision, join), schema.fingerprint, join.fingerprint)};
}

}  // namespace replicate::impl
