#include "websocket/tls_layer.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>
#include <utility>

namespace replicate::web_impl::websocket {
namespace {

constexpr unsigned kFlags = GNUTLS_NONBLOCK | GNUTLS_NO_TICKETS;
// Key exchange by RSA is left out because it has no forward secrecy. A stranger chooses among the groups, so only cheap
// ones are offered. GnuTLS's defaults go up to a finite field of 8,192 bits.
constexpr const char* kPriorities =
    "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA:-DHE-RSA:"
    "-GROUP-ALL:+GROUP-X25519:+GROUP-SECP256R1:+GROUP-SECP384R1";
constexpr std::size_t kLargestRecord = 16 << 10;
// All that GnuTLS may keep of a handshake with a stranger, the server's own certificate chain included.
constexpr std::size_t kLargestTlsHandshake = 48 << 10;

}  // namespace

Error TlsLayer::start_server(Context& context) {
  if (Error error = session_.start_server(context, kFlags)) return error;
  gnutls_handshake_set_max_packet_length(session_.get(), kLargestTlsHandshake);
  return configure();
}

Error TlsLayer::start_client(const EndpointConfig& config) {
  if (Error error = session_.start_client(config, kFlags)) return error;
  if (Error error = configure()) return error;
  return receive({}, {});
}

Error TlsLayer::configure() {
  gnutls_session_t session = session_.get();
  gnutls_transport_set_ptr(session, this);
  gnutls_transport_set_pull_function(session, pull);
  gnutls_transport_set_push_function(session, push);
  gnutls_handshake_set_timeout(session, GNUTLS_INDEFINITE_TIMEOUT);  // The transport has its own deadline.
  std::array<unsigned char, 8> name = {'h', 't', 't', 'p', '/', '1', '.', '1'};
  const gnutls_datum_t protocol{name.data(), name.size()};
  int status = gnutls_priority_set_direct(session, kPriorities, nullptr);
  if (status >= 0) status = gnutls_alpn_set_protocols(session, &protocol, 1, 0);
  return status < 0 ? Error(Code::System, std::string("cannot start TLS: ") + gnutls_strerror(status)) : Error();
}

Error TlsLayer::receive(PacketBytes bytes, const std::function<void(PacketBytes)>& deliver) {
  input_ = bytes;
  std::array<std::uint8_t, kLargestRecord> plain;
  for (;;) {
    const std::size_t before = input_.size();
    const ssize_t status = established_ ? gnutls_record_recv(session_.get(), plain.data(), plain.size())
                                        : gnutls_handshake(session_.get());
    if (status > 0) {
      deliver({plain.data(), static_cast<std::size_t>(status)});
    } else if (status == 0) {
      if (std::exchange(established_, true)) return {Code::Interrupted, "the other side ended its TLS session"};
    } else if (status == GNUTLS_E_AGAIN && input_.empty()) {
      return {};
    } else if ((status != GNUTLS_E_AGAIN && status != GNUTLS_E_WARNING_ALERT_RECEIVED) || input_.size() == before) {
      // GnuTLS also says "again" after a record that was for itself. A request to renegotiate ends here.
      return failure(static_cast<int>(status));
    }
  }
}

Error TlsLayer::failure(int status) {
  const char* alert = gnutls_alert_get_name(gnutls_alert_get(session_.get()));
  const std::string cause = status == GNUTLS_E_FATAL_ALERT_RECEIVED && alert != nullptr
                                ? std::string("the other side says: ") + alert
                                : gnutls_strerror(status);
  if (status != GNUTLS_E_FATAL_ALERT_RECEIVED) gnutls_alert_send_appropriate(session_.get(), status);
  if (std::exchange(established_, false)) return {Code::Interrupted, "TLS failed: " + cause};
  if (session_.certificate_error()) return session_.certificate_error();
  return {Code::ProtocolMismatch, "the TLS handshake failed: " + cause};
}

void TlsLayer::send(PacketBytes plain) {
  while (!plain.empty()) {
    const ssize_t taken = gnutls_record_send(session_.get(), plain.data(), plain.size());
    if (taken <= 0) return;  // Since `push` never fails, the session is broken, and the next `receive` reports that.
    plain = plain.subspan(static_cast<std::size_t>(taken));
  }
}

void TlsLayer::close() {
  if (std::exchange(established_, false)) gnutls_bye(session_.get(), GNUTLS_SHUT_WR);
}

ssize_t TlsLayer::pull(gnutls_transport_ptr_t layer, void* data, std::size_t size) {
  auto& self = *static_cast<TlsLayer*>(layer);
  if (self.input_.empty()) {
    gnutls_transport_set_errno(self.session_.get(), EAGAIN);
    return -1;
  }
  size = std::min(size, self.input_.size());
  std::copy_n(self.input_.begin(), size, static_cast<std::uint8_t*>(data));
  self.input_ = self.input_.subspan(size);
  return static_cast<ssize_t>(size);
}

ssize_t TlsLayer::push(gnutls_transport_ptr_t layer, const void* data, std::size_t size) {
  std::vector<std::uint8_t>& output = static_cast<TlsLayer*>(layer)->output_;
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  output.insert(output.end(), bytes, bytes + size);
  return static_cast<ssize_t>(size);
}

}  // namespace replicate::web_impl::websocket
