// The functions of c/web.h and c/browser.h for a build with Emscripten, where every endpoint opens a BrowserTransport.
#include <memory>
#include <string>
#include <utility>

#include <replicate/c/browser.h>

#include "browser/transport.h"
#include "config.h"
#include "url.h"

struct rep_web_context {
  std::shared_ptr<replicate::web_impl::BrowserContext> shared;
};

namespace replicate::web_impl {
namespace {

// The options for listening are ignored, so that a game may have one configuration for all of its builds.
std::shared_ptr<BrowserContext> make_context(const rep_web_config* given) {
  const rep_web_config config = read_options(given);
  auto context = std::make_shared<BrowserContext>();
  context->hashes.resize(config.certificate_hash_count);
  for (std::size_t i = 0; i < config.certificate_hash_count && !context->config_error; ++i) {
    context->config_error = parse_certificate_hash(copy_text(config.certificate_hashes[i]), context->hashes[i]);
  }
  if (config.authority_file.size != 0) {
    context->config_error = {Code::Invalid, "a browser trusts its own authorities, and cannot take an authority_file"};
  }
  return context;
}

Error open_transport(const std::string& address, const std::shared_ptr<BrowserEndpoint>& endpoint,
                     const TransportOptions& options, std::unique_ptr<Transport>& transport) {
  if (options.listen) return {Code::Invalid, "a build with Emscripten can only connect"};
  Url url;
  if (Error error = parse_url(address, url)) return error;
  if (url.port == 0) return {Code::Invalid, "port 0 is only for listening"};
  const BrowserContext& context = *endpoint->context;
  if (context.config_error) return context.config_error;
  // To connect all the same would accept certificates that the game meant to refuse.
  if (url.scheme == Scheme::Wss && !context.hashes.empty()) {
    return {Code::Invalid, "a browser takes certificate hashes only for WebTransport"};
  }
  auto opened = std::make_unique<BrowserTransport>(endpoint, options.log);
  Error error = opened->connect(url);
  transport = std::move(opened);
  return error;
}

}  // namespace
}  // namespace replicate::web_impl

rep_web_context* rep_web_context_create(const rep_web_config* config) noexcept {
  return new rep_web_context{replicate::web_impl::make_context(config)};
}

void rep_web_context_free(rep_web_context* context) noexcept { delete context; }

size_t rep_web_certificate_hashes(const rep_web_context* /*context*/, rep_certificate_hash* /*hashes*/,
                                  size_t /*capacity*/) noexcept {
  return 0;
}

void rep_web_context_set_wake(const rep_web_context* context, void (*wake)(void* user), void* user) noexcept {
  context->shared->wake = wake;
  context->shared->wake_user = user;
}

rep_text rep_web_context_url(const rep_web_context* context) noexcept {
  return replicate::detail::text(context->shared->url);
}

rep_endpoint* rep_web(rep_text address, const rep_encryption* options, const rep_web_context* context) noexcept {
  using namespace replicate;
  using namespace replicate::web_impl;
  const std::string text = copy_text(address);
  const auto endpoint = std::make_shared<BrowserEndpoint>();
  endpoint->context = context != nullptr ? context->shared : make_context(nullptr);
  const Endpoint bare = transport_endpoint(printable(text), [text, endpoint](const auto& given, auto& transport) {
    return open_transport(text, endpoint, given, transport);
  });
  return rep_encrypted(bare.handle(), options);
}
