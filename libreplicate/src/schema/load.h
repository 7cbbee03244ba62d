// The ways into a model. Text always goes through its binary form, which is what generated code embeds, so both give
// the same model.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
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

LoadedSchema load_schema_files(std::span<const std::string> paths, std::span<const std::string> include_dirs = {});
LoadedSchema load_schema_text(std::string_view text, const std::string& name = "schema.fbs",
                              std::span<const std::string> include_dirs = {});
LoadedSchema load_schema_binary(Bytes binary);

}  // namespace replicate::impl
