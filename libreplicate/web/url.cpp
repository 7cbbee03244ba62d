#include "url.h"

#include <algorithm>
#include <charconv>

namespace replicate::web_impl {
namespace {

constexpr std::array<std::string_view, 5> kSchemeNames = {"ws", "wss", "webtransport", "http", "https"};
constexpr std::string_view kHexDigits = "0123456789abcdef";

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

bool has_only(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

bool is_visible(char c) { return c > ' ' && c < '\x7f'; }

std::uint16_t default_port(Scheme scheme) { return scheme == Scheme::Ws || scheme == Scheme::Http ? 80 : 443; }

std::string in_quotes(std::string_view text) { return std::string(1, '"').append(printable(text)).append(1, '"'); }

// Leaves the port alone if the text has none.
Error parse_authority(std::string_view text, Url& url) {
  const bool bracketed = text.starts_with('[');
  const std::size_t end = bracketed ? text.find(']') : std::min(text.find(':'), text.size());
  if (end == std::string_view::npos) return {Code::Invalid, "an IPv6 address lacks its closing bracket"};
  url.host = lower_case(bracketed ? text.substr(1, end - 1) : text.substr(0, end));
  const std::string_view rest = text.substr(bracketed ? end + 1 : end);
  if (!bracketed && std::ranges::count(rest, ':') > 1) {
    return {Code::Invalid, "an IPv6 address goes in brackets, as in [::1]:7777"};
  }
  if (bracketed && (!has_only(url.host, "0123456789abcdef:.") || url.host.find(':') == std::string::npos)) {
    return {Code::Invalid, in_quotes(url.host) + " is not an IPv6 address"};
  }
  if (!bracketed && (!has_only(url.host, "abcdefghijklmnopqrstuvwxyz0123456789.-_") || url.host.size() > 253)) {
    return {Code::Invalid, "the host must be a name in ASCII, an IPv4 address, or an IPv6 address in brackets"};
  }
  if (rest.empty()) return {};
  const auto [last, failure] = std::from_chars(rest.data() + 1, rest.data() + rest.size(), url.port);
  if (rest[0] != ':' || failure != std::errc() || last != rest.data() + rest.size()) {
    return {Code::Invalid, "the port must be a number from 0 to 65535"};
  }
  return {};
}

}  // namespace

std::string Url::authority() const {
  return (host.find(':') != std::string::npos ? "[" + host + "]:" : host + ":") + std::to_string(port);
}

std::string_view scheme_name(Scheme scheme) { return kSchemeNames[static_cast<std::size_t>(scheme)]; }

Error parse_url(std::string_view text, Url& url) {
  const std::size_t separator = text.find("://");
  const auto index = std::ranges::find(kSchemeNames, lower_case(text.substr(0, separator))) - kSchemeNames.begin();
  if (separator == std::string_view::npos || index == std::ssize(kSchemeNames)) {
    return {Code::Invalid, "expected webtransport://HOST:PORT, wss://HOST:PORT or ws://HOST:PORT"};
  }
  url.scheme = static_cast<Scheme>(index);
  url.port = default_port(url.scheme);
  text = text.substr(separator + 3);
  text = text.substr(0, text.find('#'));
  const std::size_t end = std::min(text.find_first_of("/?"), text.size());
  const std::string_view path = text.substr(end);
  if (!std::ranges::all_of(path, is_visible) || path.size() > 2048) {
    return {Code::Invalid, "the path must have at most 2,048 characters of ASCII, and no space"};
  }
  url.path = path.starts_with('/') ? std::string(path) : std::string("/").append(path);
  return parse_authority(text.substr(0, end), url);
}

Error parse_origin(std::string_view text, std::string& origin) {
  const std::string lower = lower_case(trimmed(text));
  // A page that is sandboxed or opened from a file has this origin. Chromium sometimes gives the latter as "file://".
  if (lower == "null" || lower == "file://") {
    origin = "null";
    return {};
  }
  // An app that wraps a page may give it a scheme of its own, as in capacitor://localhost.
  const std::size_t separator = std::min(lower.find("://"), lower.size());
  const std::string scheme = lower.substr(0, separator);
  std::string_view authority = std::string_view(lower).substr(std::min(separator + 3, lower.size()));
  if (authority.ends_with('/')) authority.remove_suffix(1);
  Url url;
  if (!has_only(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") || parse_authority(authority, url)) {
    return {Code::Invalid, in_quotes(text) +
                               " is not an origin; give the scheme, host and port of the page with no path or "
                               "wildcard, as in https://game.example or http://localhost:8080"};
  }
  origin = scheme + "://" + url.authority();
  const bool implied = url.port == 0 || (scheme == "http" && url.port == 80) || (scheme == "https" && url.port == 443);
  if (implied) origin.resize(origin.rfind(':'));
  return {};
}

Error parse_certificate_hash(std::string_view text, Sha256& hash) {
  std::string digits = lower_case(trimmed(text));
  std::erase(digits, ':');
  if (digits.size() != 2 * hash.size() || !has_only(digits, kHexDigits)) {
    return {Code::Invalid, in_quotes(text) + " is not a certificate's hash, which is 64 hexadecimal digits"};
  }
  for (std::size_t i = 0; i < hash.size(); ++i) {
    hash[i] = static_cast<std::uint8_t>(kHexDigits.find(digits[2 * i]) * 16 + kHexDigits.find(digits[2 * i + 1]));
  }
  return {};
}

std::string to_hex(const Sha256& hash) {
  std::string text;
  for (const std::uint8_t byte : hash) text += {kHexDigits[byte / 16], kHexDigits[byte % 16]};
  return text;
}

std::string printable(std::string_view text, std::size_t limit) {
  std::string safe(text.substr(0, limit));
  std::ranges::replace_if(
      safe, [](char c) { return c != ' ' && !is_visible(c); }, '?');
  return safe;
}

}  // namespace replicate::web_impl
