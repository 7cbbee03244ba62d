#include "cli/text.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <boost/locale/encoding_utf.hpp>

#include "cli/process.h"

namespace replicate::cli {

std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string decode_text(std::string_view bytes) {
  const bool big = bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0);
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0);
  std::string text(bytes);
  if (big || little) {
    std::u16string units;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
      const auto high = static_cast<std::uint8_t>(bytes[big ? i : i + 1]);
      units += static_cast<char16_t>(high << 8U | static_cast<std::uint8_t>(bytes[big ? i + 1 : i]));
    }
    text = boost::locale::conv::utf_to_utf<char>(units);
  }
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next != end;) {
    const auto index = static_cast<std::size_t>(next - text.data());
    const utf::code_point code = utf::utf_traits<char>::decode(next, end);
    if (code == utf::illegal || code == utf::incomplete) return index;
  }
  return std::nullopt;
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\x1a", "\xc2\xa0", "\xef\xbb\xbf"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string squashed(std::string_view name) {
  std::string result;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0) result += static_cast<char>(std::tolower(byte));
  }
  return result;
}

std::optional<bool> switch_value(std::string_view text) {
  const std::string word = squashed(text);
  if (word == "true" || word == "yes" || word == "on" || text == "1") return true;
  if (word == "false" || word == "no" || word == "off" || text == "0") return false;
  return std::nullopt;
}

std::vector<std::string> split_words(const std::string& text) {
  std::vector<std::string> words;
  char quote = 0;
  bool between = true;
  for (const char letter : text) {
    const bool space = quote == 0 && (letter == ' ' || letter == '\t');
    if (std::exchange(between, space) && !space) words.emplace_back();
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else if (!space) {
      words.back() += letter;
    }
  }
  if (quote != 0) throw UsageError("has a quote that is opened and never closed");
  return words;
}

std::string join_words(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) {
    const bool plain = !word.empty() && word.find_first_of(" \t\"'") == std::string::npos;
    const std::string_view quote = plain ? "" : "\"";
    text.append(text.empty() ? "" : " ").append(quote);
    for (const char letter : word) text += letter == '"' ? R"("'"'")" : std::string(1, letter);
    text += quote;
  }
  return text;
}

}  // namespace replicate::cli
