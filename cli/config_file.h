// INI files. Boost's own reader has no line numbers or quotes, and takes neither a byte order mark nor a semicolon.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace replicate::cli {

struct ConfigLine {
  std::size_t number = 0;
  std::string key;    // As it was typed.
  std::string value;  // Without its quotes and comment.
  bool bare = false;  // The key stands alone.
};

// Leaves out comments and section headings. Throws UsageError, naming `path` and the line.
std::vector<ConfigLine> read_config_file(const std::string& path);
// A value as a line must have it to be read back the same.
std::string config_value(std::string_view value);

}  // namespace replicate::cli
