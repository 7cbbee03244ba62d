#include "cli/endpoints.h"

#include <replicate/transport.h>
#include <replicate/udp.h>

#if REPLICATE_HAS_WEB
#include <replicate/web.h>
#endif

namespace replicate::cli {
namespace {

#if REPLICATE_HAS_WEB
MakeEndpoint web_endpoint_maker(const Encryption& encryption, const WebOptions& options) {
  const WebContext context({.certificate_file = options.certificate.value_or(""),
                            .certificate_key_file = options.certificate_key.value_or(""),
                            .origins = options.origins,
                            .certificate_hashes = options.certificate_hashes,
                            .authority_file = options.authority.value_or("")});
  return [encryption, context](std::string_view address) { return web(address, encryption, context); };
}
#else
MakeEndpoint web_endpoint_maker(const Encryption& /*encryption*/, const WebOptions& /*options*/) {
  return [](std::string_view address) {
    return transport_endpoint(address, [](const TransportOptions&, std::unique_ptr<Transport>&) {
      return Error(Code::Invalid,
                   "this program was built without replicate::web, so it has no WebTransport or WebSocket");
    });
  };
}
#endif

}  // namespace

MakeEndpoint endpoint_maker(const Encryption& encryption, const WebOptions& options) {
  return [encryption, for_url = web_endpoint_maker(encryption, options)](std::string_view address) {
    return is_url(address) ? for_url(address) : udp(address, encryption);
  };
}

}  // namespace replicate::cli
