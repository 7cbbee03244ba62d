// Converts between the programs' strings and std::filesystem's paths. On Windows the strings are UTF-8, and some
// standard libraries would read them in another encoding. Elsewhere the bytes pass unchanged.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace replicate::cli {

inline std::filesystem::path path_of(std::string_view text) { return std::u8string(text.begin(), text.end()); }

inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace replicate::cli
