#include "server/listeners.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include <fmt/core.h>

#include "cli/endpoints.h"
#include "cli/log.h"
#include "cli/system.h"

namespace replicate::server {
namespace {

// Returns the "wss://" of a URL, and nothing for a UDP address.
std::string_view scheme_of(std::string_view address) {
  return cli::is_url(address) ? address.substr(0, address.find("://") + 3) : std::string_view();
}

bool shows_certificate(std::string_view address) { return cli::is_url(address) && scheme_of(address) != "ws://"; }

bool listens_on_loopback(std::string_view address) {
  address.remove_prefix(scheme_of(address).size());
  return address.starts_with("127.") || address.starts_with("[::1]");
}

}  // namespace

std::vector<std::string> listen(Host& host, const Options& options, const Encryption& encryption) {
  // Each WebSocket client takes a socket of its own.
  if (std::ranges::any_of(options.listen, cli::is_url)) cli::system::allow_many_sockets();
  const cli::MakeEndpoint endpoint_at = cli::endpoint_maker(encryption, options.web);
  std::vector<std::string> bound;
  for (const std::string& address : options.listen) {
    const Error error = host.listen(endpoint_at(address));
    if (error.code() == Code::Invalid) throw cli::UsageError(error.message());
    if (error) throw std::runtime_error(error.message());
    bound.emplace_back(host.address());
  }
  if (options.web.certificate && std::ranges::none_of(bound, shows_certificate)) {
    cli::log("--certificate is not used, because no --listen has webtransport:// or wss://", REP_LOG_WARNING);
  }
  return bound;
}

void log_listeners(std::span<const std::string> addresses) {
  for (const std::string& address : addresses) cli::log(fmt::format("listening on {}", address));
  if (addresses.empty()) {
    cli::log("nobody can join, because this server was built without ENet and has no UDP", REP_LOG_WARNING);
  } else if (std::ranges::all_of(addresses, listens_on_loopback)) {
    const std::string& first = addresses.front();
    cli::log(fmt::format("only this machine can join; to let others in, use --listen {}{}{}", scheme_of(first),
                         cli::is_url(first) ? "[::]" : "0.0.0.0", first.substr(first.rfind(':'))));
  }
}

}  // namespace replicate::server
