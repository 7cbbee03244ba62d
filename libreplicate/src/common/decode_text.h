// Turns the bytes of a text file into UTF-8. Schemas, config files, tokens and token keys all pass through here before
// they are parsed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "unicode.h"  // This comes first, because it configures Boost.Locale.

#include <boost/locale/encoding_utf.hpp>

namespace replicate::common {

// Pairs bytes up into UTF-16 code units, and ignores an odd byte at the end.
//
// A damaged file may hold half of a surrogate pair, and `lone_surrogate` takes the place of each such half. Left to
// itself, Boost would skip the character after the half too, which could join a comment to the next line.
inline std::u16string utf16_units(std::string_view bytes, bool big_endian, std::u16string_view lone_surrogate) {
  using Utf16 = boost::locale::utf::utf_traits<char16_t>;
  const std::size_t count = bytes.size() / 2;
  const std::size_t high = big_endian ? 0 : 1;
  // An index that is out of range on either side gives 0.
  const auto unit = [&](std::size_t i) {
    if (i >= count) return u'\0';
    return static_cast<char16_t>(static_cast<std::uint8_t>(bytes[2 * i + high]) << 8U |
                                 static_cast<std::uint8_t>(bytes[2 * i + 1 - high]));
  };
  std::u16string units;
  for (std::size_t i = 0; i < count; ++i) {
    const char16_t here = unit(i);
    const bool lone = (Utf16::is_first_surrogate(here) && !Utf16::is_second_surrogate(unit(i + 1))) ||
                      (Utf16::is_second_surrogate(here) && !Utf16::is_first_surrogate(unit(i - 1)));
    units += lone ? lone_surrogate : std::u16string_view(&here, 1);
  }
  return units;
}

// Returns UTF-8 that has no byte order mark and whose lines all end in \n alone.
//
// The bytes are UTF-16 if they begin with its mark. They are also UTF-16 if one of the first two is zero, because every
// file that we read begins with an ASCII character. Any other bytes pass through unchecked, so that the caller can say
// on which line they stop being UTF-8.
inline std::string decode_text(std::string_view bytes, std::u16string_view lone_surrogate = u"\ufffd") {
  const bool big = bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0);
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0);
  std::string converted;
  if (big || little) {
    converted = boost::locale::conv::utf_to_utf<char>(utf16_units(bytes, big, lone_surrogate));
    bytes = converted;
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (!bytes.substr(i).starts_with("\r\n")) text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

}  // namespace replicate::common
