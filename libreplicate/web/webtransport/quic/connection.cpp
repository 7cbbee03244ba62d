#include "webtransport/quic/connection.h"

#include <string>

#include "url.h"
#include "webtransport/quic/settings.h"

namespace replicate::web_impl::quic {
namespace {

// The most bytes of TLS's handshake that are read. A server's include its certificates.
constexpr std::size_t kMaxTlsFromClient = std::size_t{16} * 1024;
constexpr std::size_t kMaxTlsFromServer = std::size_t{64} * 1024;

ngtcp2_tstamp stamp(Time now) { return static_cast<ngtcp2_tstamp>(now.count()); }

std::string alert_name(std::uint64_t alert) {
  const char* name = gnutls_alert_get_name(static_cast<gnutls_alert_description_t>(alert & 0xffU));
  return name != nullptr ? name : "an unknown alert";
}

}  // namespace

// ngtcp2's callbacks. Each is passed the connection as `user`.
struct Connection::Callbacks {
  static Connection& self(void* user) { return *static_cast<Connection*>(user); }

  static int on_tls(ngtcp2_conn*, EncryptionLevel level, std::uint64_t offset, const std::uint8_t* data,
                    std::size_t size, void* user) {
    return self(user).read_tls(level, offset, {data, size});
  }

  // GnuTLS would answer a hello that lacks QUIC's transport parameters, and ngtcp2 0.12 would then fail an assertion.
  static int on_key(ngtcp2_conn* conn, EncryptionLevel level, void* user) {
    if (level == kHandshakeLevel) self(user).has_keys_ = true;
    if (self(user).role_ == http3::Role::Client || ngtcp2_conn_get_remote_transport_params(conn) != nullptr) return 0;
    ngtcp2_conn_set_tls_alert(conn, GNUTLS_A_MISSING_EXTENSION);
    return NGTCP2_ERR_CALLBACK_FAILURE;
  }

  static int update_key(ngtcp2_conn* conn, std::uint8_t* rx_secret, std::uint8_t* tx_secret,
                        ngtcp2_crypto_aead_ctx* rx_key, std::uint8_t* rx_iv, ngtcp2_crypto_aead_ctx* tx_key,
                        std::uint8_t* tx_iv, const std::uint8_t* old_rx_secret, const std::uint8_t* old_tx_secret,
                        std::size_t size, void* user) {
    const int status = ngtcp2_crypto_update_key_cb(conn, rx_secret, tx_secret, rx_key, rx_iv, tx_key, tx_iv,
                                                   old_rx_secret, old_tx_secret, size, user);
    if (status == 0) self(user).order_.on_next_key(rx_iv);
    return status;
  }

  // GnuTLS lets a peer through that names no protocol at all.
  static int on_handshake_completed(ngtcp2_conn* conn, void* user) {
    prevent_mtu_discovery(conn);
    gnutls_datum_t protocol{};
    if (gnutls_alpn_get_selected_protocol(self(user).tls_.get(), &protocol) == 0) return 0;
    ngtcp2_conn_set_tls_alert(conn, GNUTLS_A_NO_APPLICATION_PROTOCOL);
    return NGTCP2_ERR_CALLBACK_FAILURE;
  }

  // A server cannot honestly confirm the handshake before the client has sent the end of it. ngtcp2 0.12 would discard
  // the handshake's state, and then use it.
  static int on_handshake_confirmed(ngtcp2_conn*, void* user) {
    return self(user).role_ == http3::Role::Server || self(user).has_sent_finished_ ? 0 : NGTCP2_ERR_CALLBACK_FAILURE;
  }

  // The reader takes all that arrives, so the peer gets its credit back at once.
  static int on_stream(ngtcp2_conn* conn, std::uint32_t flags, StreamId id, std::uint64_t /*offset*/,
                       const std::uint8_t* data, std::size_t size, void* user, void* /*stream*/) {
    self(user).reader_.on_stream(id, {data, size}, (flags & NGTCP2_STREAM_DATA_FLAG_FIN) != 0);
    ngtcp2_conn_extend_max_offset(conn, size);
    return ngtcp2_conn_extend_max_stream_offset(conn, id, size) == 0 ? 0 : NGTCP2_ERR_CALLBACK_FAILURE;
  }

  static int on_acknowledged(ngtcp2_conn*, StreamId id, std::uint64_t /*offset*/, std::uint64_t size, void* user,
                             void* /*stream*/) {
    self(user).queue_.on_acknowledged(id, size);
    return 0;
  }

  static int on_stream_reset(ngtcp2_conn*, StreamId id, std::uint64_t /*size*/, std::uint64_t /*code*/, void* user,
                             void* /*stream*/) {
    self(user).reader_.on_reset(id);
    return 0;
  }

  static int on_datagram(ngtcp2_conn*, std::uint32_t /*flags*/, const std::uint8_t* data, std::size_t size,
                         void* user) {
    self(user).reader_.on_datagram({data, size});
    return 0;
  }

  static int on_stateless_reset(ngtcp2_conn*, const ngtcp2_pkt_stateless_reset*, void* user) {
    self(user).was_reset_ = true;
    return 0;
  }

  static int make_id(ngtcp2_conn*, ngtcp2_cid* id, std::uint8_t* token, std::size_t /*length*/, void* user) {
    *id = random_id();
    randomize({token, NGTCP2_STATELESS_RESET_TOKENLEN});
    if (self(user).ids_ != nullptr) self(user).ids_->add_id(*id, token);
    return 0;
  }

  static int remove_id(ngtcp2_conn*, const ngtcp2_cid* id, void* user) {
    if (self(user).ids_ != nullptr) self(user).ids_->remove_id(*id);
    return 0;
  }

  static ngtcp2_callbacks all() {
    ngtcp2_callbacks callbacks = crypto_callbacks();
    callbacks.recv_crypto_data = on_tls;
    callbacks.recv_tx_key = on_key;
    callbacks.update_key = update_key;
    callbacks.handshake_completed = on_handshake_completed;
    callbacks.handshake_confirmed = on_handshake_confirmed;
    callbacks.recv_stream_data = on_stream;
    callbacks.acked_stream_data_offset = on_acknowledged;
    callbacks.stream_reset = on_stream_reset;
    callbacks.recv_datagram = on_datagram;
    callbacks.recv_stateless_reset = on_stateless_reset;
    callbacks.get_new_connection_id = make_id;
    callbacks.remove_connection_id = remove_id;
    return callbacks;
  }
};

Error Connection::connect(const EndpointConfig& config, const Path& path, Time now) {
  if (Error error = tls_.start_client(config, kTlsFlags)) return error;
  const ngtcp2_cid theirs = random_id();
  const ngtcp2_cid ours = random_id();
  const ngtcp2_path view = view_of(path);
  const ngtcp2_callbacks callbacks = Callbacks::all();
  const ngtcp2_settings settings = connection_settings(stamp(now));
  const ngtcp2_transport_params params = transport_parameters(role_);
  ngtcp2_conn* conn = nullptr;
  const int status = ngtcp2_conn_client_new(&conn, &theirs, &ours, &view, NGTCP2_PROTO_VER_V1, &callbacks, &settings,
                                            &params, memory_.allocator(), this);
  return attach(status, conn);
}

Error Connection::accept(Context& context, const Initial& initial, const Path& path, IdRegistry& ids, Time now) {
  if (Error error = tls_.start_server(context, kTlsFlags)) return error;
  const ngtcp2_pkt_hd& header = initial.header;
  ngtcp2_settings settings = connection_settings(stamp(now));
  ngtcp2_transport_params params = transport_parameters(role_);
  set_original_id(params, initial.id_before_retry.value_or(header.dcid));
  if (initial.id_before_retry) {
    set_retry_token(settings, header);
    params.retry_scid = header.dcid;
    params.retry_scid_present = 1;
  }
  ids_ = &ids;
  const ngtcp2_cid ours = random_id();
  ids.add_id(ours, params.stateless_reset_token);
  params.stateless_reset_token_present = 1;
  const ngtcp2_path view = view_of(path);
  const ngtcp2_callbacks callbacks = Callbacks::all();
  ngtcp2_conn* conn = nullptr;
  const int status = ngtcp2_conn_server_new(&conn, &header.scid, &ours, &view, header.version, &callbacks, &settings,
                                            &params, memory_.allocator(), this);
  return attach(status, conn);
}

Error Connection::attach(int status, ngtcp2_conn* conn) {
  if (status != 0) return {Code::System, std::string("cannot start QUIC: ") + ngtcp2_strerror(status)};
  conn_.reset(conn);
  queue_.attach(conn);
  reference_ = {[](ngtcp2_crypto_conn_ref* self) { return static_cast<ngtcp2_conn*>(self->user_data); }, conn};
  gnutls_session_set_ptr(tls_.get(), &reference_);
  ngtcp2_conn_set_tls_native_handle(conn, tls_.get());
  return configure_tls(tls_.get(), role_);
}

// Nothing reaches TLS after its handshake. A KeyUpdate message, which QUIC forbids, would make GnuTLS install a second
// key, and that fails an assertion in ngtcp2. A server may send session tickets then, and our client has no use for
// them.
int Connection::read_tls(EncryptionLevel level, std::uint64_t offset, Bytes bytes) {
  const bool server = role_ == http3::Role::Server;
  if (level == kApplicationLevel || ngtcp2_conn_get_handshake_completed(conn_.get()) != 0) {
    if (!server) return 0;
    ngtcp2_conn_set_tls_alert(conn_.get(), GNUTLS_A_UNEXPECTED_MESSAGE);
    return NGTCP2_ERR_CRYPTO;
  }
  tls_bytes_ += bytes.size();
  if (tls_bytes_ > (server ? kMaxTlsFromClient : kMaxTlsFromServer)) return NGTCP2_ERR_CRYPTO_BUFFER_EXCEEDED;
  return ngtcp2_crypto_recv_crypto_data_cb(conn_.get(), level, offset, bytes.data(), bytes.size(), this);
}

void Connection::receive(const Datagram& datagram, Time now) {
  if (ended_ || datagram.bytes.empty()) return;
  const ngtcp2_path path = view_of(datagram.path);
  PacketOrder::reading = &order_;
  const int status =
      ngtcp2_conn_read_pkt(conn_.get(), &path, nullptr, datagram.bytes.data(), datagram.bytes.size(), stamp(now));
  PacketOrder::reading = nullptr;
  if (status != 0) return fail(status, now);
  if (memory_.bytes() <= kMaxConnectionMemory) return;
  constexpr std::string_view kReason = "too many packets were incomplete, out of order or unacknowledged";
  failure_ = {Code::OverLimit, std::string(kReason)};
  refuse(kReason, now);
}

void Connection::send(Time now) {
  if (ended_) return;
  if (ngtcp2_conn_get_expiry(conn_.get()) <= stamp(now)) {
    if (const int status = ngtcp2_conn_handle_expiry(conn_.get(), stamp(now)); status != 0) return fail(status, now);
  }
  ngtcp2_path_storage path;
  ngtcp2_path_storage_zero(&path);
  queue_.begin();
  ngtcp2_ssize size = queue_.next_packet(socket_.buffer(), path.path, stamp(now));
  for (; size > 0; size = queue_.next_packet(socket_.buffer(), path.path, stamp(now))) {
    socket_.send(copy_of(path.path), static_cast<std::size_t>(size));
  }
  queue_.end();
  has_sent_finished_ = ngtcp2_conn_get_handshake_completed(conn_.get()) != 0;
  if (size < 0) fail(static_cast<int>(size), now);
}

// QUIC has no place for an application's error until the handshake is over.
void Connection::close(http3::Violation violation, Time now) {
  const bool established = ngtcp2_conn_get_handshake_completed(conn_.get()) != 0;
  send_close(established, established ? static_cast<std::uint64_t>(violation.code) : NGTCP2_NO_ERROR, violation.reason,
             now);
}

void Connection::refuse(std::string_view reason, Time now) {
  send_close(false, NGTCP2_CONNECTION_REFUSED, reason, now);
}

void Connection::fail(int status, Time now) {
  const std::uint8_t alert = ngtcp2_conn_get_tls_alert(conn_.get());
  switch (alert != 0 ? NGTCP2_ERR_CRYPTO : status) {
    case NGTCP2_ERR_DRAINING:
      failure_ =
          was_reset_ ? Error(Code::Interrupted, "the other side no longer knows the connection") : closed_by_peer();
      break;
    case NGTCP2_ERR_IDLE_CLOSE:
      failure_ = {Code::TimedOut, ""};
      break;
    case NGTCP2_ERR_RECV_VERSION_NEGOTIATION:
      failure_ = {Code::ProtocolMismatch, "the server does not speak version 1 of QUIC"};
      break;
    case NGTCP2_ERR_DROP_CONN:
    case NGTCP2_ERR_RETRY:
      needs_retry_ = status == NGTCP2_ERR_RETRY;
      failure_ = {Code::BadPacket, ""};
      break;
    case NGTCP2_ERR_CRYPTO:
      failure_ = tls_.certificate_error();
      if (!failure_) failure_ = {Code::ProtocolMismatch, "TLS failed: " + alert_name(alert)};
      return send_close(false, NGTCP2_CRYPTO_ERROR | alert, {}, now);
    default:
      failure_ = {Code::BadPacket, std::string("QUIC failed: ") + ngtcp2_strerror(status)};
      return send_close(false, ngtcp2_err_infer_quic_transport_error_code(status), {}, now);
  }
  ended_ = true;
}

Error Connection::closed_by_peer() const {
  const CloseError error = received_close_error(conn_.get());
  const std::uint64_t code = error.error_code;
  const bool from_quic = error.type == kTransportError;
  if (code == 0 || (!from_quic && code == static_cast<std::uint64_t>(http3::ErrorCode::None)))
    return {Code::Interrupted, ""};
  if (from_quic && (code & ~std::uint64_t{0xff}) == NGTCP2_CRYPTO_ERROR) {
    return {Code::ProtocolMismatch, "the other side ended TLS: " + alert_name(code)};
  }
  const std::string reason = printable({reinterpret_cast<const char*>(error.reason), error.reasonlen});
  const std::string detail = reason.empty() ? "" : ": " + reason;
  if (from_quic && code == NGTCP2_CONNECTION_REFUSED) return {Code::OverLimit, "the connection was refused" + detail};
  return {Code::Interrupted, std::string("the other side closed the connection with ") +
                                 (from_quic ? "QUIC" : "HTTP/3") + " error " + std::to_string(code) + detail};
}

// If this packet is lost, the peer's next one is answered with a stateless reset, or its own time-out ends the wait.
void Connection::send_close(bool from_application, std::uint64_t code, std::string_view reason, Time now) {
  if (std::exchange(ended_, true)) return;
  CloseError error{};
  error.type = from_application ? kApplicationError : kTransportError;
  error.error_code = code;
  error.reason = unconst(reason.data());
  error.reasonlen = reason.size();
  ngtcp2_path_storage path;
  ngtcp2_path_storage_zero(&path);
  const std::span<std::uint8_t> packet = socket_.buffer();
  const ngtcp2_ssize size = ngtcp2_conn_write_connection_close(conn_.get(), &path.path, nullptr, packet.data(),
                                                               packet.size(), &error, stamp(now));
  if (size > 0) socket_.send(copy_of(path.path), static_cast<std::size_t>(size));
}

}  // namespace replicate::web_impl::quic
