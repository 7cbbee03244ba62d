// Parses the address that a game gives to `web`, and the other texts of a WebConfig. It makes no system call, so the
// browser's transport uses it too.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <replicate/base.h>

namespace replicate::web_impl {

// Http and Https name a WebSocket listener that is to be asked which transport to use. Only a browser takes them.
enum class Scheme { Ws, Wss, WebTransport, Http, Https };

struct Url {
  Scheme scheme = Scheme::Ws;
  std::string host;  // In lower case. An IPv6 address has no brackets here.
  std::uint16_t port = 0;
  std::string path = "/";  // With its query, if any. It holds only printable ASCII, and no space.

  // Returns "HOST:PORT", with an IPv6 address in brackets.
  std::string authority() const;
};

// Returns "ws", "wss" and so on.
std::string_view scheme_name(Scheme scheme);

// A URL without a port has 80 if its scheme is ws or http, and otherwise 443. Fails with Code::Invalid.
Error parse_url(std::string_view text, Url& url);

// Gives an origin the form in which browsers send it: lower case, with no default port and no final slash.
Error parse_origin(std::string_view text, std::string& origin);

using Sha256 = std::array<std::uint8_t, 32>;

// Takes 64 hexadecimal digits, which may have colons between them as OpenSSL prints them.
Error parse_certificate_hash(std::string_view text, Sha256& hash);
std::string to_hex(const Sha256& hash);

// Makes text from the network fit for a log or an error: at most `limit` characters, all printable ASCII.
std::string printable(std::string_view text, std::size_t limit = 200);

}  // namespace replicate::web_impl
