#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "link/link.h"
#include "link/reliability/replay_window.h"
#include "link/secure/noise.h"

namespace replicate::impl {

// One connection's packets after the handshake:
//   counter:24  ciphertext  tag:128
// Each channel counts from 0 in each direction. The nonce is the whole counter with the channel in its top two bits, so
// a packet opens only on the channel that it was sealed for.
class Cipher {
 public:
  struct alignas(8) Scratch : std::array<std::uint8_t, kMaxSealedPacket> {};

  explicit Cipher(noise::SessionKeys keys) : keys_(std::move(keys)) {}

  // Both results lie in `scratch`.
  Bytes seal(Channel channel, Bytes packet, Scratch& scratch);
  // Nothing, and no change, for a packet that is forged, repeated, too old or, if reliable, not the next.
  std::optional<Bytes> open(Channel channel, Bytes sealed, Scratch& scratch);

 private:
  noise::SessionKeys keys_;
  std::array<std::uint64_t, kChannels> sent_{};
  std::uint64_t next_reliable_ = 0;
  std::array<ReplayWindow, kChannels - 1> windows_;  // For the channels after the reliable one.
};

}  // namespace replicate::impl
