// Encrypts and decrypts one connection's packets once the handshake is over. An encrypting link seals each packet as it
// is sent, and opens each as it is polled.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "link/link.h"
#include "link/reliability/replay_window.h"
#include "link/secure/noise.h"

namespace replicate::impl {

// A sealed packet is laid out like this, with sizes in bits:
//   counter:24  ciphertext  tag:128
// Each channel counts from 0 in each direction, and a packet carries the low bits of its counter. The nonce is the
// whole counter with the channel in its top two bits, so a packet opens only on the channel that it was sealed for.
class Cipher {
 public:
  struct alignas(8) Scratch : std::array<std::uint8_t, kMaxSealedPacket> {};

  explicit Cipher(noise::SessionKeys keys) : keys_(std::move(keys)) {}

  // The results of `seal` and `open` point into `scratch`.
  Bytes seal(Channel channel, Bytes packet, Scratch& scratch);
  // Returns nothing, and changes no state, if the packet is forged, repeated or too old. It does the same for a
  // reliable packet that is not the next in order.
  std::optional<Bytes> open(Channel channel, Bytes sealed, Scratch& scratch);

 private:
  noise::SessionKeys keys_;
  std::array<std::uint64_t, kChannels> sent_{};
  std::uint64_t next_reliable_ = 0;
  std::array<ReplayWindow, kChannels - 1> windows_;  // One for each of the unreliable channels.
};

}  // namespace replicate::impl
