// Words for the characters that word processors, web pages and input methods put in place of ASCII, such as curly
// quotes and no-break spaces. An author often cannot see them, so a message has to name them.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "schema/diagnostics.h"

namespace replicate::impl {

// Reports the characters of one file that stand where only ASCII may. Offsets count bytes, and lines must not go back.
class StrayCharacters {
 public:
  StrayCharacters(std::string_view text, const std::string& file, Diagnostics& diagnostics)
      : text_(text), location_{file, 0, {}}, diagnostics_(diagnostics) {}

  // Reports the character at `offset`, unless its line has had the same one. Returns its length.
  std::size_t report(std::size_t offset, std::uint32_t line);
  // For a string that its line does not close: reports the characters of that line that only look like quotes.
  void report_quotes(std::size_t offset, std::uint32_t line);

 private:
  std::size_t start_of_line(std::size_t offset) const { return text_.rfind('\n', offset) + 1; }

  std::string_view text_;
  Location location_;
  Diagnostics& diagnostics_;
  std::set<char32_t> seen_;  // On the line of `place_`.
};

// The text of a mistake in `written`: "WRONG; FIX". It also names a character outside ASCII, if `written` has one.
std::string explain_text(std::string_view written, std::string_view wrong, std::string_view fix);

}  // namespace replicate::impl
