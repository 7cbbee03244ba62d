// Finds the IP address in a peer's address. When a peer connects, the host and the encrypting listener call it to count
// the peers that share one IP address.
#pragma once

#include <string_view>

namespace replicate::impl {

// Returns the HOST of "HOST:PORT". The result is empty for an address of any other form, since a game's own transport
// may name its peers in any way.
inline std::string_view ip_of(std::string_view address) {
  const std::size_t colon = address.find_last_not_of("0123456789");
  const bool has_port = colon != std::string_view::npos && address[colon] == ':';
  const std::string_view host = has_port ? address.substr(0, colon) : std::string_view();
  return host.find_first_of(".]") != std::string_view::npos ? host : std::string_view();
}

}  // namespace replicate::impl
