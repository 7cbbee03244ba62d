// The functions of replicate/c/schema.h that parse .fbs text. They have a file of their own because a linker takes
// whole object files from a static library, and a game that calls neither should not link the parser.
#include <replicate/c/schema.h>

#include "base/sized.h"
#include "schema/api_helpers.h"
#include "schema/text/load_text.h"

namespace replicate::impl {
namespace {

std::vector<std::string> strings_of(const char* const* strings, std::size_t count) {
  std::vector<std::string> copies;
  for (std::size_t i = 0; i < count; ++i) {
    copies.emplace_back(&required((&required(strings, "a list of paths"))[i], "a path"));
  }
  return copies;
}

std::vector<std::string> include_dirs_of(const rep_schema_options* given) {
  const rep_schema_options options = read_sized(given);
  return strings_of(options.include_dirs, options.include_dir_count);
}

}  // namespace
}  // namespace replicate::impl

using namespace replicate::impl;

rep_error* rep_schema_load(const char* const* paths, size_t count, const rep_schema_options* options,
                           rep_schema** schema) noexcept {
  return return_schema(load_schema_files(strings_of(paths, count), include_dirs_of(options)), schema);
}

rep_error* rep_schema_parse(rep_text text, const char* name, const rep_schema_options* options,
                            rep_schema** schema) noexcept {
  return return_schema(
      load_schema_text({text.data, text.size}, name != nullptr ? name : "schema.fbs", include_dirs_of(options)),
      schema);
}
