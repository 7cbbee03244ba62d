#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace replicate::impl {

struct Character {
  char32_t point = 0;
  std::size_t length = 0;  // In bytes. 0 if it is cut short, overlong, a surrogate or out of range.
};
// `text` must not be empty.
Character first_character(std::string_view text);

// Whatever the locale.
constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
// What a terminal would obey.
constexpr bool is_control(char32_t point) { return point < 0x20 || (point >= 0x7f && point < 0xa0); }

// The length of the longest prefix, of at most `limit` bytes, that is whole, valid UTF-8.
std::size_t valid_utf8_prefix(std::string_view text, std::size_t limit);

inline bool is_utf8(std::string_view text) { return valid_utf8_prefix(text, text.size()) == text.size(); }

// Text from the other side, made fit for one line of a log: cut short, with control characters replaced.
std::string printable(std::string_view text, std::size_t limit = 256);

}  // namespace replicate::impl
