// Seals packets with the keys of a QuicPeer, so that a test can choose their numbers and frames (RFC 9001, section 5).
// It assumes AES-128-GCM, which both sides prefer.
#pragma once

#include <map>
#include <string>

#include <gnutls/crypto.h>

#include "system/web/quic_peer.h"
#include "webtransport/quic/settings.h"

namespace replicate::web_impl {

class QuicForger {
 public:
  // Make this before the peer's first step. Only one may exist at a time.
  explicit QuicForger(QuicPeer& peer) : peer_(peer) {
    gnutls_session_set_keylog_function(
        static_cast<gnutls_session_t>(ngtcp2_conn_get_tls_native_handle(peer.connection().handle())),
        [](gnutls_session_t, const char* label, const gnutls_datum_t* secret) {
          secrets[label].assign(secret->data, secret->data + secret->size);
          return 0;
        });
  }

  void send(std::uint16_t number, const http3::Buffer& frames) {
    peer_.send_raw(packet_from(kOurs, ngtcp2_conn_get_dcid(peer_.connection().handle())->data, number, frames));
  }

  // Makes a packet as if from the listener. The latest datagram that the peer has had must be of the handshake.
  http3::Buffer from_listener(const http3::Buffer& frames) const {
    return packet_from(kTheirs, &peer_.raw_received.back().at(6), 100, frames);
  }

  // The number of the listener's latest packet, which must be below 256.
  std::uint8_t latest_number() const {
    const http3::Buffer& packet = peer_.raw_received.back();
    const http3::Buffer mask = header_mask(kTheirs, packet);
    const std::size_t last = (packet[0] ^ mask[0]) & 3U;
    return packet[kNumberAt + last] ^ mask[1 + last];
  }

 private:
  static constexpr const char* kOurs = "CLIENT_TRAFFIC_SECRET_0";
  static constexpr const char* kTheirs = "SERVER_TRAFFIC_SECRET_0";
  static constexpr std::size_t kNumberAt = 1 + quic::kIdLength;
  static inline std::map<std::string, http3::Buffer> secrets;

  static gnutls_datum_t datum(const http3::Buffer& bytes) {
    return {quic::unconst(bytes.data()), static_cast<unsigned>(bytes.size())};
  }

  static http3::Buffer derive(const char* side, const std::string& name, std::uint8_t size) {
    const std::string label = "tls13 quic " + name;
    const std::string text = std::string{0, static_cast<char>(size), static_cast<char>(label.size())} + label + '\0';
    const gnutls_datum_t info = datum_of(text);
    const gnutls_datum_t secret = datum(secrets.at(side));
    http3::Buffer bytes(size);
    gnutls_hkdf_expand(GNUTLS_MAC_SHA256, &secret, &info, bytes.data(), size);
    return bytes;
  }

  static http3::Buffer packet_from(const char* side, const std::uint8_t* id, std::uint16_t number,
                                   http3::Buffer frames) {
    http3::Buffer packet = {0x41};
    packet.insert(packet.end(), id, id + quic::kIdLength);
    append_u16(packet, number);
    http3::Buffer nonce = derive(side, "iv", 12);
    for (std::size_t i = 1; i <= 2; ++i) nonce[nonce.size() - i] ^= packet[packet.size() - i];
    frames.resize(frames.size() + 4);
    seal(side, nonce, frames, packet);
    const http3::Buffer mask = header_mask(side, packet);
    packet[0] ^= static_cast<std::uint8_t>(mask[0] & 0x1fU);
    for (std::size_t i = 0; i < 2; ++i) packet[kNumberAt + i] ^= mask[1 + i];
    return packet;
  }

  // Appends to the header in `packet`.
  static void seal(const char* side, const http3::Buffer& nonce, const http3::Buffer& frames, http3::Buffer& packet) {
    const http3::Buffer key = derive(side, "key", 16);
    const gnutls_datum_t key_datum = datum(key);
    gnutls_aead_cipher_hd_t cipher = nullptr;
    gnutls_aead_cipher_init(&cipher, GNUTLS_CIPHER_AES_128_GCM, &key_datum);
    const std::size_t header = packet.size();
    std::size_t size = frames.size() + 16;
    packet.resize(header + size);
    gnutls_aead_cipher_encrypt(cipher, nonce.data(), nonce.size(), packet.data(), header, 16, frames.data(),
                               frames.size(), &packet[header], &size);
    gnutls_aead_cipher_deinit(cipher);
  }

  static http3::Buffer header_mask(const char* side, const http3::Buffer& packet) {
    const http3::Buffer key = derive(side, "hp", 16);
    http3::Buffer mask(16);
    const gnutls_datum_t key_datum = datum(key);
    const gnutls_datum_t zeros = datum(mask);
    gnutls_cipher_hd_t cipher = nullptr;
    gnutls_cipher_init(&cipher, GNUTLS_CIPHER_AES_128_CBC, &key_datum, &zeros);
    gnutls_cipher_encrypt2(cipher, &packet[kNumberAt + 4], mask.size(), mask.data(), mask.size());
    gnutls_cipher_deinit(cipher);
    return mask;
  }

  QuicPeer& peer_;
};

}  // namespace replicate::web_impl
