// Loads a binary schema (.bfbs). Generated code embeds one, and loads it the first time that a game calls `schema()`.
//
// Nothing outside text/ may call into text/. A game that links the static library and loads only a binary schema then
// links none of FlatBuffers' parser.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "schema/model.h"

namespace replicate::impl {

struct LoadedSchema {
  Error error;  // REP_BAD_SCHEMA, with a line for each mistake. The rest is then empty.
  std::shared_ptr<const Schema> model;
  Buffer binary;                   // The .bfbs of a schema that was text.
  std::vector<std::string> files;  // Every file that was read, as an absolute path.
  std::string root_namespace;      // The namespace of the first root file's last definition.
};

LoadedSchema load_schema_binary(Bytes binary);

}  // namespace replicate::impl
