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

// Returns UTF-8 that has no byte order mark and whose lines all end in \n alone.
//
// The bytes are UTF-16 if they begin with its mark. They are also UTF-16 if one of the first two is zero, because every
// file that we read begins with an ASCII character. Any other bytes pass through unchecked, so that the caller can say
// on which line they stop being UTF-8.
//
// Damaged UTF-16 may hold half of a surrogate pair. `lone_surrogate` takes the place of each such half. Boost would
// skip the character after it too, which could join a comment to the next line.
inline std::string decode_text(std::string_view bytes, std::u16string_view lone_surrogate = u"\ufffd") {
  using Utf16 = boost::locale::utf::utf_traits<char16_t>;
  const bool big = bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0);
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0);
  std::string converted;
  if (big || little) {
    const std::size_t count = bytes.size() / 2;
    // Gives 0 for an index that is out of range on either side.
    const auto unit = [&](std::size_t i) {
      if (i >= count) return u'\0';
      const auto high = static_cast<std::uint8_t>(bytes[2 * i + (big ? 0 : 1)]);
      return static_cast<char16_t>(high << 8U | static_cast<std::uint8_t>(bytes[2 * i + (big ? 1 : 0)]));
    };
    std::u16string units;
    for (std::size_t i = 0; i < count; ++i) {
      const char16_t here = unit(i);
      const bool lone = (Utf16::is_first_surrogate(here) && !Utf16::is_second_surrogate(unit(i + 1))) ||
                        (Utf16::is_second_surrogate(here) && !Utf16::is_first_surrogate(unit(i - 1)));
      units += lone ? lone_surrogate : std::u16string_view(&here, 1);
    }
    converted = boost::locale::conv::utf_to_utf<char>(units);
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
