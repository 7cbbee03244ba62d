#include "link/enet/address.h"

#include <array>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

#include "base/bytes.h"

namespace replicate::impl {
namespace {

Error parse_host(const std::string& host, ENetAddress& address, std::string& name) {
  // RFC 6761 fixes the meaning of "localhost". Since there is no look-up to wait for, it also works on virtual time.
  if (host == "localhost") return parse_host("127.0.0.1", address, name);
  // The resolver would read "10.1" as 10.0.0.1, and ask a name server about "300.0.0.1".
  if (host.find_first_not_of("0123456789.") != std::string::npos) {
    name = host;
  } else if (inet_pton(AF_INET, host.c_str(), &address.host) != 1) {
    return {REP_INVALID, fmt::format("\"{}\" is not an IPv4 address", host)};
  }
  return {};
}

}  // namespace

Error parse_address(std::string_view text, ENetAddress& address, std::string& name) {
  const std::size_t colon = text.find(':');
  if (text.find("://") != std::string_view::npos) {
    return {REP_INVALID, "udp() takes HOST:PORT; for a URL, use web() from replicate::web"};
  }
  if (text.starts_with('[') || colon != text.rfind(':')) {
    return {REP_INVALID,
            "IPv6 is not supported by ENet; use WebTransport or WebSocket from replicate::web, as in "
            "webtransport://[::1]:7777 or ws://[::1]:7777"};
  }
  if (colon == std::string_view::npos || colon == 0 || text.find('\0') != std::string_view::npos) {
    return {REP_INVALID, "expected HOST:PORT, as in 127.0.0.1:7777"};
  }
  const std::string_view port = text.substr(colon + 1);
  const auto [end, failure] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (failure != std::errc() || end != port.data() + port.size()) {
    return {REP_INVALID, "the port must be a number from 0 to 65535"};
  }
  return parse_host(std::string(text.substr(0, colon)), address, name);
}

Error check_connectable(const ENetAddress& address) {
  if (address.host != ENET_HOST_ANY && address.host != ENET_HOST_BROADCAST) return {};
  return {REP_INVALID, "that is not the address of one machine; this one is 127.0.0.1"};
}

std::string to_string(const ENetAddress& address) {
  return fmt::format("{}:{}", fmt::join(load<std::array<std::uint8_t, 4>>(&address.host), "."), address.port);
}

}  // namespace replicate::impl
