// Endpoints for UDP. Give one to `Host::listen` or `Client::connect` before the frames begin. Traffic is encrypted
// unless both ends ask for plain text.
#pragma once

#include <string_view>

#include <replicate/c/udp.h>
#include <replicate/encryption.h>
#include <replicate/endpoint.h>

namespace replicate {

// Makes the endpoint at "HOST:PORT", where HOST is an IPv4 address or a name. A bad address is reported by the listen
// or connect that uses it. A listen waits while a name is looked up, and a connect does not.
//
// Listen on "0.0.0.0:PORT" to be reached from other machines, and on port 0 to have the system choose a port.
//
// On Linux, a host with an executor or with more than about 4,000 connections opens several sockets on the port, and
// serves them on its workers. On other systems a port is one socket, which holds at most 4,095 clients.
inline Endpoint udp(std::string_view address, const Encryption& options = {}) {
  const rep_encryption raw = detail::raw(options);
  return Endpoint(rep_udp(detail::text(address), &raw));
}

}  // namespace replicate
