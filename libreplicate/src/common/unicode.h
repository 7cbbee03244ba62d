// Reads UTF-8 one character at a time. The library checks strings with it whenever they are written or received, and
// the programs check their options and clean their log lines with it.
//
// The headers in common/ are compiled into both the library and cli/. They are inline and include nothing else of the
// library's, so that the programs still call the library through its public API alone.
#pragma once

#include <cstddef>
#include <string_view>

// We use only Boost.Locale's headers. Without this, they would tell MSVC to link its compiled library.
#ifndef BOOST_LOCALE_NO_LIB
#define BOOST_LOCALE_NO_LIB
#endif
#include <boost/locale/utf.hpp>

namespace replicate::common {

struct Character {
  char32_t point = 0;
  std::size_t length = 0;  // In bytes. It is 0 if the bytes are cut short, overlong, a surrogate or out of range.
};

inline Character first_character(std::string_view text) {
  namespace utf = boost::locale::utf;
  const char* next = text.data();
  const utf::code_point point = utf::utf_traits<char>::decode(next, text.data() + text.size());
  if (point == utf::illegal || point == utf::incomplete) return {};
  return {point, static_cast<std::size_t>(next - text.data())};
}

// The length of the longest prefix, of at most `limit` bytes, that is whole, valid UTF-8.
inline std::size_t valid_utf8_prefix(std::string_view text, std::size_t limit) {
  text = text.substr(0, limit);
  std::size_t size = 0;
  while (const std::size_t length = first_character(text.substr(size)).length) size += length;
  return size;
}

inline bool is_utf8(std::string_view text) { return valid_utf8_prefix(text, text.size()) == text.size(); }

// True for the C0 and C1 control characters and DEL, which a terminal would obey rather than print.
constexpr bool is_control(char32_t point) { return point < 0x20 || (point >= 0x7f && point < 0xa0); }

// Unlike std::tolower, this does not depend on the locale.
constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace replicate::common
