// Names the characters that word processors, web pages and input methods put in place of ASCII, such as curly quotes
// and no-break spaces. A schema's author often cannot see them, so the errors from loading a schema have to point them
// out.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "schema/diagnostics.h"

namespace replicate::impl {

// Reports the characters of one file that stand where only ASCII is allowed. Offsets are in bytes. Calls must come in
// the order of the lines.
class StrayCharacters {
 public:
  StrayCharacters(std::string_view text, const std::string& file, Diagnostics& diagnostics)
      : text_(text), location_{file, 0, {}}, diagnostics_(diagnostics) {}

  // Reports the character at `offset`, unless the same one was already reported on its line. Returns its length in
  // bytes.
  std::size_t report(std::size_t offset, std::uint32_t line);
  // Called for a string that is still open at the end of its line. Reports the characters on that line that only look
  // like quotes.
  void report_quotes(std::size_t offset, std::uint32_t line);

 private:
  std::size_t start_of_line(std::size_t offset) const { return text_.rfind('\n', offset) + 1; }

  std::string_view text_;
  Location location_;
  Diagnostics& diagnostics_;
  std::set<char32_t> seen_;  // The characters reported so far on the line of `location_`.
};

// Builds the message "WRONG; FIX" about the text `written`. If that text has a character outside ASCII, the message
// names it too.
std::string explain_text(std::string_view written, std::string_view wrong, std::string_view fix);

}  // namespace replicate::impl
