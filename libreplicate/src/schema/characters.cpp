#include "schema/characters.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "base/utf8.h"

namespace replicate::impl {
namespace {

struct Lookalike {
  char32_t first = 0;
  char32_t last = 0;
  std::string_view name;
  std::string_view ascii;  // What the author meant to type. It is empty for an invisible character with no width.

  bool is_quote() const { return ascii == "\"" || ascii == "'"; }
};

// Sorted by code point, for a binary search.
constexpr auto kLookalikes = std::to_array<Lookalike>({
    {0x0000, 0x001f, "control character", ""},
    {0x007f, 0x009f, "control character", ""},
    {0x00a0, 0x00a0, "no-break space", " "},
    {0x00ab, 0x00ab, "angle quote", "\""},
    {0x00ad, 0x00ad, "soft hyphen", ""},
    {0x00b4, 0x00b4, "acute accent", "\""},
    {0x00bb, 0x00bb, "angle quote", "\""},
    {0x02bc, 0x02bc, "curly apostrophe", "\""},
    {0x037e, 0x037e, "Greek question mark", ";"},
    {0x061c, 0x061c, "invisible direction mark", ""},
    {0x1680, 0x1680, "Ogham space", " "},
    {0x180e, 0x180e, "zero-width separator", ""},
    {0x2000, 0x2001, "wide space", " "},
    {0x2002, 0x2002, "en space", " "},
    {0x2003, 0x2003, "em space", " "},
    {0x2004, 0x2006, "narrow space", " "},
    {0x2007, 0x2007, "figure space", " "},
    {0x2008, 0x200a, "thin space", " "},
    {0x200b, 0x200b, "zero-width space", ""},
    {0x200c, 0x200c, "zero-width non-joiner", ""},
    {0x200d, 0x200d, "zero-width joiner", ""},
    {0x200e, 0x200f, "invisible direction mark", ""},
    {0x2010, 0x2010, "typographic hyphen", "-"},
    {0x2011, 0x2011, "no-break hyphen", "-"},
    {0x2012, 0x2012, "figure dash", "-"},
    {0x2013, 0x2013, "en dash", "-"},
    {0x2014, 0x2015, "em dash", "-"},
    {0x2018, 0x201f, "curly quote", "\""},
    {0x2024, 0x2024, "one-dot leader", "."},
    {0x2025, 0x2025, "two-dot leader", ".."},
    {0x2026, 0x2026, "ellipsis", ".."},
    {0x2028, 0x2028, "line separator", "\n"},
    {0x2029, 0x2029, "paragraph separator", "\n"},
    {0x202a, 0x202e, "invisible direction mark", ""},
    {0x202f, 0x202f, "narrow no-break space", " "},
    {0x2032, 0x2033, "prime", "\""},
    {0x2039, 0x203a, "angle quote", "\""},
    {0x2044, 0x2044, "fraction slash", "/"},
    {0x205f, 0x205f, "mathematical space", " "},
    {0x2060, 0x2064, "zero-width joiner", ""},
    {0x2066, 0x2069, "invisible direction mark", ""},
    {0x2212, 0x2212, "minus sign", "-"},
    {0x2215, 0x2215, "division slash", "/"},
    {0x2236, 0x2236, "ratio sign", ":"},
    {0x3000, 0x3000, "full-width space", " "},
    {0x3001, 0x3001, "ideographic comma", ","},
    {0x3002, 0x3002, "ideographic full stop", "."},
    {0x300c, 0x300f, "corner quote", "\""},
    {0x3010, 0x3010, "full-width bracket", "["},
    {0x3011, 0x3011, "full-width bracket", "]"},
    {0x301d, 0x301f, "full-width quote", "\""},
    {0xfb00, 0xfb00, "ligature", "ff"},
    {0xfb01, 0xfb01, "ligature", "fi"},
    {0xfb02, 0xfb02, "ligature", "fl"},
    {0xfe00, 0xfe0f, "invisible variation selector", ""},
    {0xfeff, 0xfeff, "zero-width byte order mark", ""},
});

struct CharacterNote {
  std::string name;  // Such as "the no-break space (U+00A0)".
  std::string fix;   // Such as "replace it with a plain space". Empty if the character stands for nothing in ASCII.
};

// Returns nothing unless `point` is known to be typed in place of ASCII.
std::optional<Lookalike> find_lookalike(char32_t point) {
  // Unicode repeats printable ASCII in one block, in the same order.
  constexpr char32_t kFirstFullWidth = 0xff01;
  constexpr std::string_view kAscii =
      R"(!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~)";
  if (point >= kFirstFullWidth && point - kFirstFullWidth < kAscii.size()) {
    return Lookalike{point, point, "full-width character", kAscii.substr(point - kFirstFullWidth, 1)};
  }
  const std::span<const Lookalike> all = kLookalikes;
  const auto found = std::ranges::lower_bound(all, point, {}, &Lookalike::last);
  return found != all.end() && found->first <= point ? std::optional(*found) : std::nullopt;
}

// The length in bytes of the first character, or 1 if the text does not begin with valid UTF-8.
std::size_t length_of_first(std::string_view text) { return std::max<std::size_t>(first_character(text).length, 1); }

CharacterNote describe_first(std::string_view text) {
  const Character first = first_character(text);
  if (first.length == 0) {
    return {fmt::format("a byte that is not UTF-8 (0x{:02X})", static_cast<unsigned char>(text.front())),
            "save the file as UTF-8"};
  }
  const std::string_view character = text.substr(0, first.length);
  const auto code = static_cast<unsigned>(first.point);
  const auto known = find_lookalike(first.point);
  if (!known) return {fmt::format("the character {} (U+{:04X})", character, code), {}};
  const std::string unseen = fmt::format("the {} (U+{:04X})", known->name, code);
  if (known->ascii.empty()) return {unseen, "delete it"};
  if (known->ascii == " ") return {unseen, "replace it with a plain space"};
  if (known->ascii == "\n") return {unseen, "replace it with a plain line break"};
  return {fmt::format("the {} {} (U+{:04X})", known->name, character, code),
          fmt::format("replace it with a {} `{}`", known->is_quote() ? "straight quote" : "plain", known->ascii)};
}

}  // namespace

std::size_t StrayCharacters::report(std::size_t offset, std::uint32_t line) {
  const std::string_view rest = text_.substr(offset);
  const Character first = first_character(rest);
  if (std::exchange(location_.line, line) != line) seen_.clear();
  // A letter is reported only if it is the first stray character on its line. One message is enough for a whole word,
  // and after a curly quote the letters are probably meant to be inside a string.
  const bool worth_a_line = seen_.empty() || find_lookalike(first.point);
  if (worth_a_line && seen_.insert(first.point).second) {
    location_.column = 1;
    for (std::size_t at = start_of_line(offset); at < offset; at += length_of_first(text_.substr(at)))
      ++location_.column;
    const CharacterNote note = describe_first(rest);
    diagnostics_.add(location_, "column {} has {}; {}", location_.column, note.name,
                     note.fix.empty() ? "outside comments and strings, use only ASCII" : note.fix);
  }
  return length_of_first(rest);
}

void StrayCharacters::report_quotes(std::size_t offset, std::uint32_t line) {
  for (std::size_t at = start_of_line(offset); at < text_.size() && text_[at] != '\n';) {
    const std::string_view rest = text_.substr(at);
    if (rest.starts_with("//")) return;
    const auto known = find_lookalike(first_character(rest).point);
    at += known && known->is_quote() ? report(at, line) : length_of_first(rest);
  }
}

std::string explain_text(std::string_view written, std::string_view wrong, std::string_view fix) {
  std::string other;
  for (; !written.empty(); written.remove_prefix(length_of_first(written))) {
    if (static_cast<unsigned char>(written.front()) < 0x80) continue;
    const CharacterNote note = describe_first(written);
    if (!note.fix.empty()) return fmt::format("{}: it has {}; {}, or {}", wrong, note.name, note.fix, fix);
    if (other.empty()) other = ": it has " + note.name;
  }
  return fmt::format("{}{}; {}", wrong, other, fix);
}

}  // namespace replicate::impl
