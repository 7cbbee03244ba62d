#include "cli/secret_file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "cli/path.h"
#include "cli/process.h"

namespace replicate::cli {
namespace {

// This is enough for the most bots with the longest tokens. It also stops the reading of an endless device.
constexpr std::size_t kLargestFile = 128 << 20;
constexpr std::size_t kShortestSecret = 32;
constexpr std::size_t kLongestExtension = 7;

// Secrets come in too many forms to list. So any long value may be one, unless it looks like a path: it has a file
// extension, or its folder exists.
bool may_be_secret(const std::filesystem::path& value) {
  if (value.native().size() < kShortestSecret) return false;
  if (value.has_extension() && value.extension().native().size() <= kLongestExtension) return false;
  std::error_code ignored;
  return !value.parent_path().has_relative_path() || !std::filesystem::is_directory(value.parent_path(), ignored);
}

}  // namespace

std::string read_secret_file(std::string_view option, const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  int cause = file == nullptr ? errno : 0;
  if (file == nullptr && cause != EACCES && may_be_secret(path_of(path))) {
    throw UsageError(fmt::format("{} takes the path of a file, not what is in it, and found none", option));
  }
  std::string bytes;
  if (file != nullptr) {
    std::array<char, 4096> block{};
    while (std::feof(file) == 0 && std::ferror(file) == 0 && cause == 0) {
      bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file));
      if (std::ferror(file) != 0) cause = errno;
      if (bytes.size() > kLargestFile) cause = EFBIG;
    }
    std::fclose(file);
  }
  if (cause != 0)
    throw std::system_error(cause, std::generic_category(), fmt::format("cannot read {} {}", option, path));
  return bytes;
}

}  // namespace replicate::cli
