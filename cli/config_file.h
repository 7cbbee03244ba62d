// INI files. Boost's own reader has no line numbers or quotes, and takes neither a byte order mark nor a semicolon.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace replicate::cli {

struct ConfigLine {
  std::size_t number = 0;
  std::string text;
};

struct ConfigEntry {
  std::string key;    // As it was typed.
  std::string value;  // Without its quotes and comment.
  bool bare = false;  // The key stands alone.
};

// The lines in a file's bytes, without comments and section headings.
std::vector<ConfigLine> config_lines(std::string_view file);
// Throws UsageError.
ConfigEntry read_entry(std::string_view line, const std::function<bool(std::string_view)>& is_key);
// What is between a pair of quotes that hold the whole text, or else the text.
std::string_view within_quotes(std::string_view text);
// A value as a line must have it to be read back the same.
std::string config_value(std::string_view value);

}  // namespace replicate::cli
