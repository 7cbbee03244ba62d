// The syntax of config files, which settings.cpp reads as a program starts. They are INI files. Boost's own reader is
// not used, because it gives no line numbers, knows no quotes, and accepts neither a byte order mark nor a semicolon.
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
  bool bare = false;  // True if the line has a key and no value.
};

// Decodes a file's bytes and returns its lines, leaving out blank lines, comment lines and section headings.
std::vector<ConfigLine> config_lines(std::string_view file);
// Splits a line into its key and value. `is_key` settles lines that could be split in two ways. Throws UsageError.
ConfigEntry read_entry(std::string_view line, const std::function<bool(std::string_view)>& is_key);
// Removes a pair of quotes if they enclose the whole text.
std::string_view within_quotes(std::string_view text);
// Quotes a value if it would not otherwise be read back unchanged.
std::string config_value(std::string_view value);

}  // namespace replicate::cli
