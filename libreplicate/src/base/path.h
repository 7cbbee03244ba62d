// Converts between file paths and UTF-8, wherever a schema or a film is opened. Paths in the API are always UTF-8, but
// on Windows std::filesystem would read a narrow string in the user's code page.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/utf8.h"

namespace replicate::impl {

inline std::filesystem::path path_of(std::string_view utf8) {
#ifdef _WIN32
  if (!is_utf8(utf8)) return {};  // Such a path names no file, and converting it would throw.
#endif
  return std::u8string(utf8.begin(), utf8.end());
}

// The result has forward slashes on every platform.
inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string utf8 = path.generic_u8string();
  return {utf8.begin(), utf8.end()};
}

}  // namespace replicate::impl
