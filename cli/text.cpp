#include "cli/text.h"

#include <cctype>
#include <utility>
#include <vector>

#include "cli/process.h"

namespace replicate::cli {

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\x1a", "\xc2\xa0", "\xef\xbb\xbf"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string normalised_name(std::string_view name) {
  std::string result;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0) result += static_cast<char>(std::tolower(byte));
  }
  return result;
}

std::optional<bool> switch_value(std::string_view text) {
  const std::string word = normalised_name(text);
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
