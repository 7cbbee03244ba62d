// A schema's files, with everything that they include.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/diagnostics.h"
#include "schema/text/source_map.h"

namespace replicate::impl {

// The text of schemas/replicate.fbs.
extern const char* const kBuiltInSchema;

struct Source {
  std::string name;  // As messages give it.
  std::string path;  // Absolute; empty for text that is in no file.
  std::string text;  // UTF-8, with no byte order mark and LF for every line ending.
  SourceMap source_map;
};

// The file that every schema includes as "replicate.fbs".
Source built_in_source();

// Each file comes once, and after those that it includes. An include is looked for beside the file that names it, then
// in `include_dirs`, then beside the root files.
std::vector<Source> read_sources(std::span<const std::string> paths, std::span<const std::string> include_dirs,
                                 Diagnostics& diagnostics);

// The same for text that stands for a file called `name`.
std::vector<Source> read_sources(std::string_view text, const std::string& name,
                                 std::span<const std::string> include_dirs, Diagnostics& diagnostics);

}  // namespace replicate::impl
