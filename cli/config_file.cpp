#include "cli/config_file.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "cli/process.h"
#include "cli/text.h"
#include "libreplicate/src/common/decode_text.h"

namespace replicate::cli {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
// The pairs of opening and closing quotes. The last two are the curly ones that word processors put in.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kQuotes{
    {{"\"", "\""}, {"'", "'"}, {"\xe2\x80\x9c", "\xe2\x80\x9d"}, {"\xe2\x80\x98", "\xe2\x80\x99"}}};

bool is_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with(';') || text.starts_with("//");
}

// Cuts off a trailing comment. A comment begins only after white space and outside quotes, so that a value may contain
// #, ; and //.
std::string_view without_comment(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i != 0 && text[i - 1] != ' ' && text[i - 1] != '\t' && !text.substr(0, i).ends_with("\xc2\xa0")) continue;
    // At the start, two slashes are a path.
    if (is_comment(text.substr(i)) && (i != 0 || text[0] != '/')) return trimmed(text.substr(0, i));
    for (const auto& [opening, closing] : kQuotes) {
      const std::size_t end = text.substr(i).starts_with(opening) ? text.find(closing, i + opening.size()) : kNowhere;
      if (end != kNowhere) i = end;
    }
  }
  return text;
}

// Removes a value's quotes and comment. Inside quotes, a doubled closing quote stands for one.
std::string unquoted(std::string_view text) {
  const std::span pairs(kQuotes);
  const auto quotes = std::ranges::find_if(pairs, [&](const auto& pair) { return text.starts_with(pair.first); });
  if (quotes == pairs.end()) return std::string(without_comment(text));
  const std::string_view closing = quotes->second;
  std::string value;
  for (std::string_view rest = text.substr(quotes->first.size());; rest.remove_prefix(closing.size())) {
    const std::size_t end = rest.find(closing);
    if (end == kNowhere) throw UsageError("a quote is opened and never closed");
    value += rest.substr(0, end);
    rest.remove_prefix(end + closing.size());
    if (trimmed(rest).empty() || is_comment(trimmed(rest))) return value;
    if (!rest.starts_with(closing)) return std::string(without_comment(text));  // Several words, each with its quotes.
    value += closing;
  }
}

// Finds where the key ends. That is at the first = or :, unless the character belongs to the value. In that case the
// key ends at the first space.
std::size_t find_divider(std::string_view line, const std::function<bool(std::string_view)>& is_key) {
  const std::size_t mark = line.find_first_of("=:");
  const std::size_t space = line.find_first_of(" \t");
  // As in "game-args --map=harbour" and "listen [::]:7777".
  if (mark == kNowhere || line.find(" -") < mark) return space;
  if (line[mark] == ':' && line.find_first_of("0123456789./[") < mark) return space;
  // Only the list of keys can tell "http localhost:7780" from "max clients:8".
  const bool in_word = line.find_first_of(" \t", mark - 1) > mark + 1;
  return space < mark && in_word && is_key(line.substr(0, space)) && !is_key(line.substr(0, mark)) ? space : mark;
}

}  // namespace

ConfigEntry read_entry(std::string_view line, const std::function<bool(std::string_view)>& is_key) {
  for (const std::string_view word : {"export ", "set "}) {
    if (line.starts_with(word)) line = trimmed(line.substr(word.size()));
  }
  const std::string_view bare = without_comment(line);
  // If this were let through, the next line, which was meant for the game, could set an option of the server.
  if (bare.ends_with(" \\")) throw UsageError("a backslash does not continue a line; write the value on one");
  const std::size_t divider = find_divider(bare, is_key);
  if (divider == kNowhere) return {.key = std::string(bare), .value = "", .bare = true};
  const std::string_view pair = line.substr(divider, 2);
  const std::size_t width = pair == ":=" || pair == "==" || pair == "=>" ? 2 : 1;
  return {.key = std::string(trimmed(line.substr(0, divider))),
          .value = unquoted(trimmed(line.substr(divider + width)))};
}

std::string_view within_quotes(std::string_view text) {
  for (const auto& [opening, closing] : kQuotes) {
    if (!text.starts_with(opening)) continue;
    const std::size_t end = text.find(closing, opening.size());
    if (end != kNowhere && end + closing.size() == text.size())
      return text.substr(opening.size(), end - opening.size());
  }
  return text;
}

std::vector<ConfigLine> config_lines(std::string_view file) {
  const std::string text = common::decode_text(file, /*lone_surrogate=*/u"");
  std::vector<ConfigLine> lines;
  std::size_t number = 1;
  for (std::size_t start = 0; start < text.size(); ++number) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view line = trimmed(std::string_view(text).substr(start, end - start));
    start = end + 1;
    if (line.empty() || is_comment(line) || (line.starts_with('[') && without_comment(line).ends_with(']'))) continue;
    lines.push_back({number, std::string(line)});
  }
  return lines;
}

std::string config_value(std::string_view value) {
  const auto opens = [&](const auto& pair) { return value.starts_with(pair.first); };
  const bool plain = std::ranges::none_of(kQuotes, opens) && !value.ends_with('\\');
  if (plain && without_comment(trimmed(value)) == value) return std::string(value);
  std::string text = "'";
  for (const char letter : value) text.append(letter == '\'' ? 2 : 1, letter);
  return text + "'";
}

}  // namespace replicate::cli
