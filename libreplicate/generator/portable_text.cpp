#include "portable_text.h"

#include <algorithm>

#include "base/utf8.h"

namespace replicate::generator {
namespace {

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_alphanumeric(char c) { return is_lower(c) || is_upper(c) || is_digit(c); }
char upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }
char lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

bool is_ascii_identifier(std::string_view text) {
  if (text.empty() || is_digit(text.front())) return false;
  return std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || c == '_'; });
}

std::string pascal_case(std::string_view name, bool lower_capitals) {
  const bool lowers = lower_capitals && std::ranges::none_of(name, is_lower);
  std::string result;
  bool starts_word = true;
  for (const char c : name) {
    if (is_alphanumeric(c)) result += starts_word ? upper(c) : lowers ? lower(c) : c;
    starts_word = !is_alphanumeric(c);
  }
  return result.empty() || is_digit(result.front()) ? "N" + result : result;
}

std::string claim_name(std::string name, std::set<std::string>& taken) {
  while (!taken.insert(name).second) name += '_';
  return name;
}

std::string camel_case(std::string name) {
  name.front() = lower(name.front());
  return name;
}

std::uint32_t take_character(std::string_view& text) {
  const auto first = static_cast<std::uint8_t>(text.front());
  const std::size_t size = first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  const std::string_view bytes = text.substr(0, size);
  const bool valid = impl::is_utf8(bytes);
  text.remove_prefix(valid ? size : 1);
  if (!valid) return 0xFFFD;
  std::uint32_t character = size == 1 ? first : first & (0x7FU >> size);
  for (const char byte : bytes.substr(1)) character = character << 6U | (static_cast<std::uint8_t>(byte) & 0x3FU);
  return character;
}

std::string one_line(std::string_view utf8) {
  std::string text;
  while (!utf8.empty()) {
    const std::string_view before = utf8;
    const std::uint32_t character = take_character(utf8);
    const bool control = character < ' ' || (character >= 0x7F && character < 0xA0);
    if (control || character == 0x2028 || character == 0x2029 || (character >= 0xFFFD && character <= 0xFFFF)) {
      text += ' ';
    } else {
      text += before.substr(0, before.size() - utf8.size());
    }
  }
  return text;
}

std::vector<std::string> base64_lines(impl::Bytes bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr std::size_t kBytesPerLine = 78;
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    std::string& text = i % kBytesPerLine == 0 ? lines.emplace_back() : lines.back();
    std::uint32_t group = 0;
    for (std::size_t k = 0; k < 3; ++k) group = group << 8U | (i + k < bytes.size() ? bytes[i + k] : 0U);
    for (std::size_t k = 0; k < 4; ++k) text += i + k <= bytes.size() ? kDigits[group >> (18 - 6 * k) & 63U] : '=';
  }
  return lines;
}

}  // namespace replicate::generator
