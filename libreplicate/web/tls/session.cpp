#include "tls/session.h"

#include <string>

#include "context.h"
#include "socket_address.h"

namespace replicate::web_impl {
namespace {

Error tls_error(int status) {
  return status < 0 ? Error(Code::System, std::string("cannot start TLS: ") + gnutls_strerror(status)) : Error();
}

}  // namespace

Error TlsSession::start(unsigned flags) {
  gnutls_session_t session = nullptr;
  if (Error error = tls_error(gnutls_init(&session, flags))) return error;
  session_.reset(session);
  return tls_error(gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials_.get()));
}

Error TlsSession::start_server(Context& context, unsigned flags) {
  credentials_ = context.certificate().credentials();
  if (!credentials_) return {Code::Invalid, "no certificate has been loaded"};
  return start(flags | GNUTLS_SERVER);
}

Error TlsSession::start_client(const EndpointConfig& config, unsigned flags) {
  client_config_ = config;
  if (Error error = config.context->trust().credentials(config.pins_server_key, credentials_)) return error;
  if (Error error = start(flags | GNUTLS_CLIENT)) return error;
  // ngtcp2 needs the session's own pointer. This other one is for a cache of sessions, which a client does not have.
  gnutls_db_set_ptr(get(), this);
  gnutls_session_set_verify_function(get(), verify);
  // RFC 6066 allows no IP address as the server's name.
  const std::string& host = config.url.host;
  if (SocketAddress::parse(host, 0)) return {};
  return tls_error(gnutls_server_name_set(get(), GNUTLS_NAME_DNS, host.data(), host.size()));
}

int TlsSession::verify(gnutls_session_t session) {
  auto& self = *static_cast<TlsSession*>(gnutls_db_get_ptr(session));
  const EndpointConfig& config = self.client_config_;
  self.certificate_error_ = config.context->trust().verify(session, config.url.host, config.pins_server_key);
  return self.certificate_error_ ? GNUTLS_E_CERTIFICATE_ERROR : 0;
}

}  // namespace replicate::web_impl
