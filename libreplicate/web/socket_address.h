// An IPv4 or IPv6 address with its port, as the system's sockets take it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <netinet/in.h>
#include <sys/socket.h>

namespace replicate::web_impl {

class SocketAddress {
 public:
  SocketAddress() = default;
  SocketAddress(const sockaddr* address, socklen_t size);
  // Returns nothing unless the host is an IP address, without brackets.
  static std::optional<SocketAddress> parse(const std::string& host, std::uint16_t port);

  const sockaddr* data() const { return &storage_.any; }
  socklen_t size() const { return family() == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6); }
  int family() const { return storage_.any.sa_family; }
  std::uint16_t port() const;

  // The functions below read an IPv4-mapped address, which a socket on [::] gives its IPv4 peers, as IPv4.

  // Returns "1.2.3.4:5" or "[::1]:5".
  std::string text() const;
  // Returns a number that is the same for the peers that count as one address: an IPv4 address, or an IPv6 /64.
  std::uint64_t network() const;
  bool is_loopback() const;
  // Returns whether this is 0.0.0.0 or [::].
  bool is_any() const;

 private:
  // In host byte order.
  std::optional<std::uint32_t> ipv4() const;

  union {
    sockaddr_in6 v6;
    sockaddr_in v4;
    sockaddr any;
  } storage_{};
};

}  // namespace replicate::web_impl
