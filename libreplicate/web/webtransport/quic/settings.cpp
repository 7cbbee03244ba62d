#include "webtransport/quic/settings.h"

#include <algorithm>
#include <string_view>

#include <gnutls/crypto.h>
#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#include "webtransport/quic/frame_filter.h"
#include "webtransport/quic/packet_order.h"
#include "webtransport/quic/send_queue.h"

namespace replicate::web_impl::quic {
namespace {

// QUIC allows only TLS 1.3, without its compatibility mode. AES-128 comes first, as the fastest.
gnutls_priority_t tls_priorities() {
  static gnutls_priority_t priorities = [] {
    gnutls_priority_t parsed = nullptr;
    const int status = gnutls_priority_init(&parsed,
                                            "NORMAL:-VERS-ALL:+VERS-TLS1.3:%DISABLE_TLS13_COMPAT_MODE:"
                                            "-CIPHER-ALL:+AES-128-GCM:+AES-256-GCM:+CHACHA20-POLY1305:"
                                            "-GROUP-ALL:+GROUP-X25519:+GROUP-SECP256R1:+GROUP-SECP384R1",
                                            nullptr);
    return status == 0 ? parsed : nullptr;
  }();
  return priorities;
}

int decrypt(std::uint8_t* plain, const ngtcp2_crypto_aead* cipher, const ngtcp2_crypto_aead_ctx* key,
            const std::uint8_t* sealed, std::size_t size, const std::uint8_t* nonce, std::size_t nonce_size,
            const std::uint8_t* header, std::size_t header_size) {
  const int status = ngtcp2_crypto_decrypt_cb(plain, cipher, key, sealed, size, nonce, nonce_size, header, header_size);
  if (status != 0) return status;
  PacketOrder* order = PacketOrder::reading;
  filter_frames({plain, size - cipher->max_overhead},
                order == nullptr || order->is_newest({header, header_size}, nonce));
  return 0;
}

}  // namespace

void randomize(std::span<std::uint8_t> bytes) {
  if (gnutls_rnd(GNUTLS_RND_RANDOM, bytes.data(), bytes.size()) != 0) rep_fatal("the system gave no random bytes");
}

ngtcp2_cid random_id() {
  ngtcp2_cid id{};
  id.datalen = kIdLength;
  randomize({id.data, id.datalen});
  return id;
}

ngtcp2_path view_of(const Path& path) {
  const auto view = [](const SocketAddress& address) {
    return ngtcp2_addr{const_cast<sockaddr*>(address.data()), address.size()};
  };
  return {view(path.local), view(path.remote), nullptr};
}

Path copy_of(const ngtcp2_path& path) {
  return {{path.local.addr, path.local.addrlen}, {path.remote.addr, path.remote.addrlen}};
}

ngtcp2_callbacks crypto_callbacks() {
  ngtcp2_callbacks callbacks{};
  callbacks.client_initial = ngtcp2_crypto_client_initial_cb;
  callbacks.recv_client_initial = ngtcp2_crypto_recv_client_initial_cb;
  callbacks.recv_retry = ngtcp2_crypto_recv_retry_cb;
  callbacks.encrypt = ngtcp2_crypto_encrypt_cb;
  callbacks.decrypt = decrypt;
  callbacks.hp_mask = ngtcp2_crypto_hp_mask_cb;
  callbacks.delete_crypto_aead_ctx = ngtcp2_crypto_delete_crypto_aead_ctx_cb;
  callbacks.delete_crypto_cipher_ctx = ngtcp2_crypto_delete_crypto_cipher_ctx_cb;
  callbacks.get_path_challenge_data = ngtcp2_crypto_get_path_challenge_data_cb;
  callbacks.version_negotiation = ngtcp2_crypto_version_negotiation_cb;
  callbacks.rand = [](std::uint8_t* bytes, std::size_t size, const ngtcp2_rand_ctx*) { randomize({bytes, size}); };
  return callbacks;
}

// The host has congestion control of its own, which sees the loss and delay of its packets and then sends less. A
// second controller beneath it does harm: at 5% of random loss, each of ngtcp2's shrinks its window to a few packets,
// and would hold back most of a tick's state. They cannot be replaced, but their smallest window is twice
// max_tx_udp_payload_size. So that is set as high as UDP allows, which makes the window at least 128 KiB, and the size
// of packets is limited by the buffer that they are written to. Packets are not paced either, since there is only one
// chance a tick to send.
ngtcp2_settings connection_settings(ngtcp2_tstamp now) {
  ngtcp2_settings settings;
  ngtcp2_settings_default(&settings);
  settings.initial_ts = now;
  settings.cc_algo = NGTCP2_CC_ALGO_RENO;
  settings.max_tx_udp_payload_size = NGTCP2_DEFAULT_MAX_RECV_UDP_PAYLOAD_SIZE;
  settings.no_tx_udp_payload_size_shaping = 1;
  // An acknowledgement leaves with the next flush, in a packet that is nearly always sent anyway.
  settings.ack_thresh = 1;
  // A lost first packet is sent again after three times this.
  settings.initial_rtt = 100 * NGTCP2_MILLISECONDS;
  // The listener and the client time the whole handshake, up to the opening of the session.
  settings.handshake_timeout = UINT64_MAX;
  return settings;
}

// There is no idle time-out, since QUIC would apply the shorter of the two sides' to both. The host and the client each
// drop a silent peer themselves.
ngtcp2_transport_params transport_parameters(http3::Role role) {
  // ngtcp2 grants more only when half of a window has been read.
  constexpr std::size_t kReceiveWindow = 2 * kSendWindow;
  ngtcp2_transport_params params;
  ngtcp2_transport_params_default(&params);
  params.initial_max_data = kReceiveWindow;
  params.initial_max_stream_data_bidi_local = kReceiveWindow;
  params.initial_max_stream_data_bidi_remote = kReceiveWindow;
  params.initial_max_stream_data_uni = 4096;
  // These are never raised, so they count every stream of the connection's life. A session needs two bidirectional
  // streams, and HTTP/3 three unidirectional ones.
  params.initial_max_streams_bidi = role == http3::Role::Server ? 4 : 0;
  params.initial_max_streams_uni = 8;
  params.max_udp_payload_size = kMaxReceivedPayload;
  params.max_datagram_frame_size = kMaxReceivedPayload;
  // A packet may wait for a tick before it is even read.
  params.max_ack_delay = 50 * NGTCP2_MILLISECONDS;
  params.disable_active_migration = 1;
  return params;
}

// ngtcp2 0.12 and 1.11 fail an assertion if a peer moves to another address and back while they look for the path's
// MTU, and another if no_pmtud has switched that off. So the search is left on, and the peer's limit is lowered to less
// than its smallest probe, which ends it as soon as it starts.
void prevent_mtu_discovery(ngtcp2_conn* conn) {
  constexpr std::size_t kSmallestProbe = 1232;
  static_assert(kMaxSentPayload < kSmallestProbe);
  auto* peer = const_cast<ngtcp2_transport_params*>(ngtcp2_conn_get_remote_transport_params(conn));
  if (peer != nullptr)
    peer->max_udp_payload_size = std::min<std::uint64_t>(peer->max_udp_payload_size, kMaxSentPayload);
}

Error configure_tls(gnutls_session_t session, http3::Role role) {
  constexpr std::string_view kProtocol = "h3";
  const gnutls_datum_t protocol{unconst(kProtocol.data()), kProtocol.size()};
  const auto configure = role == http3::Role::Server ? ngtcp2_crypto_gnutls_configure_server_session
                                                     : ngtcp2_crypto_gnutls_configure_client_session;
  // GnuTLS would time the handshake by the wall clock.
  gnutls_handshake_set_timeout(session, 0);
  if (tls_priorities() == nullptr || gnutls_priority_set(session, tls_priorities()) != 0 || configure(session) != 0 ||
      gnutls_alpn_set_protocols(session, &protocol, 1, GNUTLS_ALPN_MANDATORY) != 0) {
    return {Code::System, "GnuTLS cannot be set up for QUIC"};
  }
  return {};
}

}  // namespace replicate::web_impl::quic
