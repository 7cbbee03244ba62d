// Loads a schema from .fbs text. The generator does this when a game is built, and tools do it as they start.
//
// The files are read, scanned for line numbers, linted, and compiled by FlatBuffers into a binary schema. The model is
// built from that binary form, which is also what generated code embeds, so text and generated code always give the
// same model.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "schema/load_binary.h"
#include "schema/text/schema_files.h"

namespace replicate::impl {

LoadedSchema load_schema_files(std::span<const std::string> paths, std::span<const std::string> include_dirs = {},
                               const SchemaFiles& files = DiskFiles());
LoadedSchema load_schema_text(std::string_view text, const std::string& name = "schema.fbs",
                              std::span<const std::string> include_dirs = {}, const SchemaFiles& files = DiskFiles());

}  // namespace replicate::impl
