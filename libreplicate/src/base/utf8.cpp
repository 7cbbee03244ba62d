#include "base/utf8.h"

#include <algorithm>

namespace replicate::impl {

std::string printable(std::string_view text, std::size_t limit) {
  std::string result;
  while (!text.empty()) {
    const auto [point, length] = first_character(text);
    if (result.size() + std::max<std::size_t>(length, 1) > limit) break;
    result += length == 0 || is_control(point) ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

}  // namespace replicate::impl
