// Loads a binary schema (.bfbs). Generated code embeds one, and loads it the first time that a game calls `schema()`.
//
// Nothing outside text/ may call into text/. A game that links the static library and loads only a binary schema then
// links none of FlatBuffers' parser.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "schema/model.h"

namespace replicate::impl {

// The lines of each `///` comment, by the qualified name of its type and the name of its member, which may be empty.
using Comments = std::map<std::pair<std::string, std::string>, std::vector<std::string>>;

struct LoadedSchema {
  Error error;  // On failure it is REP_BAD_SCHEMA, with a line for each error, and the other members are empty.
  std::shared_ptr<const Schema> model;

  // These are set only for a schema that was loaded from text.
  Buffer binary;                   // The compiled .bfbs.
  std::vector<std::string> files;  // Every file that was read, as an absolute path.
  std::string root_namespace;      // The namespace of the last definition in the first file that was named.
  Comments comments;
};

LoadedSchema load_schema_binary(Bytes binary);

}  // namespace replicate::impl
