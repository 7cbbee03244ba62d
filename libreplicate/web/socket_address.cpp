#include "socket_address.h"

#include <algorithm>
#include <array>
#include <cstring>

#include <arpa/inet.h>

namespace replicate::web_impl {
namespace {

std::uint64_t big_endian(const std::uint8_t* bytes, std::size_t count) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < count; ++i) value = value << 8U | bytes[i];
  return value;
}

}  // namespace

SocketAddress::SocketAddress(const sockaddr* address, socklen_t size) {
  std::memcpy(&storage_, address, std::min<std::size_t>(size, sizeof(storage_)));
}

std::optional<SocketAddress> SocketAddress::parse(const std::string& host, std::uint16_t port) {
  sockaddr_in v4{};
  v4.sin_family = AF_INET;
  v4.sin_port = htons(port);
  if (inet_pton(AF_INET, host.c_str(), &v4.sin_addr) == 1) {
    return SocketAddress(reinterpret_cast<const sockaddr*>(&v4), sizeof(v4));
  }
  sockaddr_in6 v6{};
  v6.sin6_family = AF_INET6;
  v6.sin6_port = htons(port);
  if (inet_pton(AF_INET6, host.c_str(), &v6.sin6_addr) != 1) return std::nullopt;
  return SocketAddress(reinterpret_cast<const sockaddr*>(&v6), sizeof(v6));
}

std::uint16_t SocketAddress::port() const {
  return ntohs(family() == AF_INET ? storage_.v4.sin_port : storage_.v6.sin6_port);
}

std::optional<std::uint32_t> SocketAddress::ipv4() const {
  if (family() == AF_INET) return ntohl(storage_.v4.sin_addr.s_addr);
  if (!IN6_IS_ADDR_V4MAPPED(&storage_.v6.sin6_addr)) return std::nullopt;
  return static_cast<std::uint32_t>(big_endian(&storage_.v6.sin6_addr.s6_addr[12], 4));
}

std::string SocketAddress::text() const {
  std::array<char, INET6_ADDRSTRLEN> host{};
  if (const auto v4 = ipv4()) {
    const in_addr raw{htonl(*v4)};
    inet_ntop(AF_INET, &raw, host.data(), host.size());
    return std::string(host.data()) + ":" + std::to_string(port());
  }
  inet_ntop(AF_INET6, &storage_.v6.sin6_addr, host.data(), host.size());
  return std::string("[") + host.data() + "]:" + std::to_string(port());
}

std::uint64_t SocketAddress::network() const {
  // No IPv6 packet comes from a multicast address, so IPv4 addresses can take numbers from that range.
  constexpr std::uint64_t kIpv4 = 0xffff'ffff'0000'0000U;
  if (const auto v4 = ipv4()) return kIpv4 | *v4;
  // A translator in front of the server may put the whole IPv4 internet in this one network (RFC 6052).
  constexpr std::uint64_t kTranslated = 0x0064'ff9b'0000'0000U;
  const std::uint64_t prefix = big_endian(&storage_.v6.sin6_addr.s6_addr[0], 8);
  return prefix == kTranslated ? kIpv4 | big_endian(&storage_.v6.sin6_addr.s6_addr[12], 4) : prefix;
}

bool SocketAddress::is_loopback() const {
  const auto v4 = ipv4();
  return v4 ? *v4 >> 24U == 127 : IN6_IS_ADDR_LOOPBACK(&storage_.v6.sin6_addr);
}

bool SocketAddress::is_any() const {
  const auto v4 = ipv4();
  return v4 ? *v4 == 0 : IN6_IS_ADDR_UNSPECIFIED(&storage_.v6.sin6_addr);
}

}  // namespace replicate::web_impl
