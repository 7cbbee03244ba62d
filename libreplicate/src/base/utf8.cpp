#include "base/utf8.h"

#include <algorithm>
#include <bit>

namespace replicate::impl {

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return {lead, 1};
  if (length == 1 || length > 4 || length > text.size()) return {};
  char32_t point = lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0U) != 0x80U) return {};
    point = point << 6U | (next & 0x3fU);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool surrogate = point >= 0xd800 && point <= 0xdfff;
  return point >= least && point <= 0x10ffff && !surrogate ? Character{point, length} : Character{};
}

std::size_t valid_utf8_prefix(std::string_view text, std::size_t limit) {
  text = text.substr(0, limit);
  std::size_t size = 0;
  while (size < text.size()) {
    const std::size_t length = first_character(text.substr(size)).length;
    if (length == 0) break;
    size += length;
  }
  return size;
}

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
