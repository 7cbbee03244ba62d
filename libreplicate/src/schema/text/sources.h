// Reads a schema's files and everything that they include. This is the first step in loading a schema from text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/diagnostics.h"
#include "schema/text/schema_files.h"
#include "schema/text/source_map.h"

namespace replicate::impl {

// The text of schemas/replicate.fbs.
extern const char* const kBuiltInSchema;

struct Source {
  std::string name;  // The file's name as errors show it.
  std::string path;  // What SchemaFiles::identity gives, or empty for text that came from no file.
  std::string text;  // UTF-8, with no byte order mark and LF for every line ending.
  SourceMap source_map;
};

// The file that every schema includes as "replicate.fbs".
Source built_in_source();

// Returns each file once, after the files that it includes. An include is looked for beside the file that names it,
// then in `include_dirs`, then beside the files in `paths`.
std::vector<Source> read_sources(std::span<const std::string> paths, std::span<const std::string> include_dirs,
                                 const SchemaFiles& files, Diagnostics& diagnostics);

// Does the same for text in memory, which is treated as a file called `name`.
std::vector<Source> read_sources(std::string_view text, const std::string& name,
                                 std::span<const std::string> include_dirs, const SchemaFiles& files,
                                 Diagnostics& diagnostics);

}  // namespace replicate::impl
