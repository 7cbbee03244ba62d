// Access control for HTTP. It refuses API requests that lack the token. It also refuses requests that another site's
// page makes through the operator's browser, by cross-site requests or DNS rebinding. The HTTP thread asks it about
// each request before routing.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "server/http/exchange.h"
#include "server/http/options.h"

namespace replicate::server::http {

class Guard {
 public:
  // Reads the token. Throws cli::UsageError for one that is too weak, and for a host that is not a name.
  explicit Guard(const Options& options);

  // Returns the response that refuses the request, or nothing if the request may go on.
  std::optional<Response> refusal(const Request& request) const;

 private:
  bool knows(std::string_view host) const;
  std::optional<Response> api_refusal(const Request& request) const;

  std::vector<std::string> hosts_{"localhost"};
  std::optional<std::array<unsigned char, 32>> token_digest_;
};

// Adds the headers that keep a browser from running, framing or storing what it should not.
void add_browser_policy(Response& response);

}  // namespace replicate::server::http
