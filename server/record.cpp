#include "server/record.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/path.h"

namespace replicate::server {
namespace {

namespace fs = std::filesystem;

// Only the first bytes are looked at. A server that was killed at once leaves a file that does not open, and that must
// not keep the next from starting.
bool is_recording(const fs::path& path) {
  constexpr std::string_view kSignature = "\x89REPREC";
  std::string start(kSignature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == kSignature;
}

fs::path first_free_name(const fs::path& path) {
  for (int number = 1;; ++number) {
    fs::path name = path;
    name.replace_extension(fs::path(std::to_string(number)) += path.extension());
    if (!fs::exists(fs::symlink_status(name))) return name;
  }
}

// An empty file holds nothing to lose, and nor does a pipe or a device.
void keep_earlier_recording(const std::string& path) {
  const fs::path given = cli::path_of(path);
  std::error_code error;
  if (!fs::is_regular_file(given, error) || fs::is_empty(given, error)) return;
  if (!is_recording(given))
    throw std::runtime_error(fmt::format("cannot record to {}: a file is there that is not a recording", path));
  // A symbolic link stays, so that the new recording goes where it points.
  const fs::path file = fs::is_symlink(given) ? fs::canonical(given) : given;
  const fs::path name = first_free_name(file);
  fs::rename(file, name, error);
  if (error) throw std::system_error(error, fmt::format("cannot rename the earlier recording {}", path));
  cli::log(fmt::format("the earlier recording is now {}", cli::text_of(name)));
}

}  // namespace

Recorder start_recording(World world, const Options& options) {
  Recorder recorder;
  if (!options.record) return recorder;
  keep_earlier_recording(*options.record);
  if (const Error error = recorder.start(world, {.path = *options.record})) throw std::runtime_error(error.message());
  cli::log(fmt::format("recording to {}", *options.record));
  return recorder;
}

}  // namespace replicate::server
