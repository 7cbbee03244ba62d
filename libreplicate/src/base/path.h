// Paths are UTF-8 everywhere, but on Windows a narrow string would be read in the user's code page.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/utf8.h"

namespace replicate::impl {

inline std::filesystem::path path_of(std::string_view utf8) {
#ifdef _WIN32
  if (!is_utf8(utf8)) return {};  // It names no file, and converting it would throw.
#endif
  return std::u8string(utf8.begin(), utf8.end());
}

// With forward slashes.
inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string utf8 = path.generic_u8string();
  return {utf8.begin(), utf8.end()};
}

}  // namespace replicate::impl
