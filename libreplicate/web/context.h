// What stands behind a WebContext: the server's certificate, the allowed origins, the port of WebTransport, and what a
// client trusts. Transports on several threads may share one, so every function here may be called from any thread.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/web.h>

#include "tls/client_trust.h"
#include "tls/server_certificate.h"

namespace replicate::web_impl {

// The path at which a WebSocket listener serves Context::discovery_document.
inline constexpr std::string_view kDiscoveryPath = "/.well-known/replicate";

class Context {
 public:
  explicit Context(const WebConfig& config = {}, WallClock clock = system_wall_clock);

  // The first mistake in the config's texts. Each listen and connect reports it.
  const Error& config_error() const { return config_error_; }

  ServerCertificate& certificate() { return certificate_; }
  ClientTrust& trust() { return trust_; }

  // Takes the value of a request's Origin header, if it has one. Returns nothing if the request may go on, and
  // otherwise the reason, which is safe to log and to send back.
  std::optional<std::string> refuse_origin(std::optional<std::string_view> origin) const;

  // A WebTransport listener calls this when it opens. Its port is offered for as long as it keeps the result.
  [[nodiscard]] std::shared_ptr<const void> announce_webtransport(std::uint16_t port);
  // Returns the JSON that tells a page whether and where WebTransport is offered.
  std::string discovery_document() const;

 private:
  Error config_error_;
  std::vector<std::string> origins_;
  ServerCertificate certificate_;
  ClientTrust trust_;

  mutable std::mutex mutex_;
  std::vector<std::weak_ptr<const std::uint16_t>> webtransport_ports_;
};

}  // namespace replicate::web_impl
