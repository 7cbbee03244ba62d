// Finds the network that a peer's address belongs to. When a peer connects, the host and the listeners call it to count
// the peers that one subscriber may have: those of one IPv4 address, or of one IPv6 /64, since a home or a phone is
// given a whole /64 and can use any address in it.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace replicate::common {

using Ipv6Prefix = std::array<std::uint16_t, 4>;

// The first four groups of an IPv6 address, which may be written in any of its forms but the dotted one.
inline Ipv6Prefix prefix_of_ipv6(std::string_view text) {
  Ipv6Prefix groups{};
  const auto read = [&](std::string_view part, std::ptrdiff_t place) {
    for (; place < 4 && !part.empty(); ++place) {
      if (place >= 0) std::from_chars(part.data(), part.data() + part.size(), groups[place], 16);
      part.remove_prefix(std::min(part.find(':'), part.size() - 1) + 1);
    }
  };
  const std::size_t gap = text.find("::");
  read(text.substr(0, gap), 0);
  if (gap != std::string_view::npos) read(text.substr(gap + 2), 7 - std::ranges::count(text.substr(gap + 2), ':'));
  return groups;
}

// Returns a text that is the same for all addresses of one network, given "HOST:PORT" or "[IPV6]:PORT". It is empty for
// an address of any other form, since a game's own transport may name its peers in any way.
inline std::string network_of(std::string_view address) {
  const std::size_t colon = address.find_last_not_of("0123456789");
  if (colon == std::string_view::npos || address[colon] != ':') return {};
  std::string_view host = address.substr(0, colon);
  if (!host.starts_with('[') || !host.ends_with(']')) {
    return std::string(host.find_first_of(".]") != std::string_view::npos ? host : "");
  }
  host = host.substr(1, std::min(host.find('%'), host.size() - 1) - 1);
  if (host.find('.') != std::string_view::npos) return std::string(host.substr(host.rfind(':') + 1));

  const Ipv6Prefix prefix = prefix_of_ipv6(host);
  // These two networks hold loopback, and the whole IPv4 internet in its mapped and translated forms.
  if (prefix == Ipv6Prefix{} || prefix == Ipv6Prefix{0x64, 0xff9b}) return std::string(host);
  std::string network;
  for (const std::uint16_t group : prefix) network += std::to_string(group) + '/';
  return network;
}

inline bool is_loopback(std::string_view address) {
  const std::string network = network_of(address);
  return network.starts_with("127.") || network == "::1";
}

}  // namespace replicate::common
