// The functions of c/web.h for a native program. An endpoint checks its address and context, and then opens the
// transport that the address's scheme names.
#include <algorithm>
#include <memory>
#include <string>

#include <replicate/transport.h>
#include <replicate/web.h>

#include "config.h"
#include "context.h"
#include "name_lookup.h"
#include "transports.h"

struct rep_web_context {
  std::shared_ptr<replicate::web_impl::Context> shared;
};

namespace replicate::web_impl {
namespace {

Error prepare_tls(const EndpointConfig& config, const TransportOptions& options) {
  if (config.url.scheme == Scheme::Ws) return {};
  if (options.listen) return config.context->certificate().load(options.log);
  Credentials credentials;
  return config.context->trust().credentials(config.pins_server_key, credentials);
}

Error open_transport(const std::string& address, EndpointConfig config, const TransportOptions& options,
                     std::unique_ptr<Transport>& transport) {
  if (Error error = parse_url(address, config.url)) return error;
  const Scheme scheme = config.url.scheme;
  if (scheme == Scheme::Http || scheme == Scheme::Https) {
    return {Code::Invalid, "only a page can connect to an http address; give webtransport://, wss:// or ws://"};
  }
  if (Error error = check_host(config.url, options.listen)) return error;
  if (config.context->config_error()) return config.context->config_error();
  if (Error error = prepare_tls(config, options)) return error;
  if (scheme == Scheme::WebTransport) {
    return (options.listen ? listen_webtransport : connect_webtransport)(config, options, transport);
  }
  return (options.listen ? listen_websocket : connect_websocket)(config, options, transport);
}

}  // namespace
}  // namespace replicate::web_impl

rep_web_context* rep_web_context_create(const rep_web_config* config) noexcept {
  using namespace replicate::web_impl;
  return new rep_web_context{std::make_shared<Context>(read_config(config))};
}

void rep_web_context_free(rep_web_context* context) noexcept { delete context; }

size_t rep_web_certificate_hashes(const rep_web_context* context, rep_certificate_hash* hashes,
                                  size_t capacity) noexcept {
  const auto known = context->shared->certificate().hashes();
  for (std::size_t i = 0; i < std::min(capacity, known.size()); ++i) {
    hashes[i] = {};
    replicate::web_impl::to_hex(known[i]).copy(hashes[i].text, sizeof(hashes[i].text) - 1);
  }
  return known.size();
}

rep_endpoint* rep_web(rep_text address, const rep_encryption* options, const rep_web_context* context) noexcept {
  using namespace replicate;
  using namespace replicate::web_impl;
  const std::string text = copy_text(address);
  const EndpointConfig config{.url = {},
                              .context = context != nullptr ? context->shared : std::make_shared<Context>(),
                              .pins_server_key = read_options(options).server_key != nullptr};
  const Endpoint bare = transport_endpoint(printable(text), [text, config](const auto& given, auto& transport) {
    return open_transport(text, config, given, transport);
  });
  return rep_encrypted(bare.handle(), options);
}
