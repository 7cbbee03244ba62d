// The functions of replicate/c/schema.h that parse .fbs text. They have a file of their own because a linker takes
// whole object files from a static library, and a game that calls neither should not link the parser.
#include <replicate/c/schema.h>

#include "base/sized.h"
#include "schema/api_helpers.h"
#include "schema/diagnostics.h"
#include "schema/text/load_text.h"

namespace replicate::impl {
namespace {

std::vector<std::string> strings_of(const char* const* strings, std::size_t count) {
  std::vector<std::string> copies;
  copies.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    copies.emplace_back(&required((&required(strings, "a list of paths"))[i], "a path"));
  }
  return copies;
}

// Calls `load` with the folders and the files that the options give.
template <class Load>
LoadedSchema with_options(const rep_schema_options* given, Load load) {
  const rep_schema_options options = read_sized(given);
  const std::vector<std::string> include_dirs = strings_of(options.include_dirs, options.include_dir_count);
  if (options.files == nullptr && options.file_count == 0) return load(include_dirs, DiskFiles());
  MemoryFiles files;
  for (const rep_schema_file& file : std::span(&required(options.files, "a list of files"), options.file_count)) {
    if (files.add(&required(file.path, "a path"), {file.text.data, file.text.size})) continue;
    Diagnostics diagnostics;
    diagnostics.add({file.path, 0, {}}, "two different files have this path; remove or rename one");
    LoadedSchema failed;
    failed.error = diagnostics.error();
    return failed;
  }
  return load(include_dirs, files);
}

}  // namespace
}  // namespace replicate::impl

using namespace replicate::impl;

rep_error* rep_schema_load(const char* const* paths, size_t count, const rep_schema_options* options,
                           rep_schema** schema) noexcept {
  const auto load = [&](std::span<const std::string> include_dirs, const SchemaFiles& files) {
    return load_schema_files(strings_of(paths, count), include_dirs, files);
  };
  return return_schema(with_options(options, load), schema);
}

rep_error* rep_schema_parse(rep_text text, const char* name, const rep_schema_options* options,
                            rep_schema** schema) noexcept {
  const auto load = [&](std::span<const std::string> include_dirs, const SchemaFiles& files) {
    return load_schema_text({text.data, text.size}, name != nullptr ? name : "schema.fbs", include_dirs, files);
  };
  return return_schema(with_options(options, load), schema);
}
