// Owns one GnuTLS session, and sets up what depends on the context: a server's certificate, or a client's check of it.
// The transport sets the rest: priorities, ALPN, and how bytes get in and out.
#pragma once

#include <memory>

#include <gnutls/gnutls.h>

#include <replicate/base.h>

#include "tls/credentials.h"
#include "transports.h"

namespace replicate::web_impl {

// GnuTLS keeps this object's address, so it cannot be moved. It leaves gnutls_session_set_ptr to the transport.
class TlsSession {
 public:
  TlsSession() = default;
  TlsSession(const TlsSession&) = delete;
  TlsSession& operator=(const TlsSession&) = delete;

  // Call one of these, once. `flags` are for gnutls_init, besides GNUTLS_SERVER or GNUTLS_CLIENT.

  // The session keeps the certificate that is in use now, whatever replaces it later.
  Error start_server(Context& context, unsigned flags);
  // This sends the server's name, and has the handshake fail unless the server's certificate is trusted.
  Error start_client(const EndpointConfig& config, unsigned flags);

  gnutls_session_t get() const { return session_.get(); }
  // When a client's handshake has failed, this has Code::KeyMismatch and the reason if the certificate was the cause.
  const Error& certificate_error() const { return certificate_error_; }

 private:
  Error start(unsigned flags);
  static int verify(gnutls_session_t session);

  EndpointConfig client_config_;
  Error certificate_error_;
  Credentials credentials_;
  std::unique_ptr<gnutls_session_int, detail::Deleter<gnutls_deinit>> session_;
};

}  // namespace replicate::web_impl
