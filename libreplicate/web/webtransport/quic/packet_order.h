// Tells whether a packet that has just been decrypted is the newest from its peer. The frame filter needs that, and
// ngtcp2 does not give a packet's number. But the nonce is the key's IV with the number XORed in (RFC 9001, 5.3).
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "webtransport/quic/library.h"

namespace replicate::web_impl::quic {

class PacketOrder {
 public:
  // ngtcp2 passes no connection when it decrypts, so a connection sets this while it reads a datagram.
  static inline thread_local PacketOrder* reading = nullptr;

  // `header` has no protection, and ends with the low bytes of the packet's number.
  //
  // An Initial packet never counts as the newest, since ngtcp2 may act on some of its frames and then forget it. The
  // handshake's progress acknowledges those packets anyway.
  bool is_newest(Bytes header, const std::uint8_t* nonce) {
    if ((header[0] & 0x80U) == 0) return application_.is_newest(header, nonce);
    return (header[0] & 0x30U) == 0x20U && handshake_.is_newest(header, nonce);
  }

  // Call this when ngtcp2 prepares the key to which the peer may change next.
  void on_next_key(const std::uint8_t* iv) {
    auto& [current, next] = application_.ivs;
    if (next) current = next;
    std::copy_n(iv, kNonceSize, next.emplace().begin());
  }

 private:
  static constexpr std::size_t kNonceSize = 12;
  // No honest peer's numbers need more bytes than this. So the rest of a nonce says which key it is for.
  static constexpr std::size_t kNumberSize = 5;
  using Iv = std::array<std::uint8_t, kNonceSize>;

  // The packets that are numbered together.
  struct Space {
    bool is_newest(Bytes header, const std::uint8_t* nonce) {
      if (largest < 0) learn_iv(header, nonce);
      for (const std::optional<Iv>& iv : ivs) {
        if (!iv || !std::equal(iv->begin(), iv->end() - kNumberSize, nonce)) continue;
        std::int64_t number = 0;
        for (std::size_t i = kNonceSize - kNumberSize; i < kNonceSize; ++i)
          number = number << 8U | ((*iv)[i] ^ nonce[i]);
        if (number <= largest) return false;
        largest = number;
        return true;
      }
      return false;
    }

    // The first packet's header has the whole of its number.
    void learn_iv(Bytes header, const std::uint8_t* nonce) {
      Iv& iv = ivs[0].emplace();
      std::copy_n(nonce, kNonceSize, iv.begin());
      for (std::size_t i = 1; i <= (header[0] & 3U) + 1; ++i) iv[kNonceSize - i] ^= header[header.size() - i];
    }

    std::array<std::optional<Iv>, 2> ivs;  // Those of the current key and of the next.
    std::int64_t largest = -1;
  };

  Space handshake_;
  Space application_;
};

}  // namespace replicate::web_impl::quic
