#include "server/http/exchange.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

namespace replicate::server::http {
namespace {

// Returns what stands before the first `mark`, and leaves what follows it.
std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view head = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

// Decodes percent escapes, and turns each plus sign into a space. Returns nothing for a bad escape.
std::optional<std::string> decode(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      plain += text[i] == '+' ? ' ' : text[i];
      continue;
    }
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned byte = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2) {
      return std::nullopt;
    }
    plain += static_cast<char>(byte);
    i += 2;
  }
  return plain;
}

}  // namespace

Formatter ready(Response response) {
  return [response = std::move(response)] { return response; };
}

Response text_response(unsigned status, std::string_view line, Fields headers) {
  return {status, "text/plain; charset=utf-8", std::string(line) + '\n', std::move(headers)};
}

bool read_target(std::string_view target, Request& request) {
  request.path = take_until(target, '?');
  while (!target.empty()) {
    std::string_view pair = take_until(target, '&');
    const std::optional<std::string> name = decode(take_until(pair, '='));
    const std::optional<std::string> value = decode(pair);
    if (!name || !value) return false;
    if (!name->empty()) request.query[*name] = *value;
  }
  return true;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace replicate::server::http
