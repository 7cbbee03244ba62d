// The two packets of the encryption handshake, which are the first reliable packets of a connection. Each is a preamble
// followed by one Noise message. Plain links also look for the preamble, to explain a mismatch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "base/bytes.h"

namespace replicate::impl {

// The preamble is also Noise's prologue, and its last byte is a version. No envelope, which is what an unencrypted
// connection sends, begins with these bytes: read as a FlatBuffer, its root would lie a gigabyte away.
constexpr std::array<std::uint8_t, 8> kPreamble{'N', 'o', 'i', 's', 'e', 'N', 'X', 1};

// Whether the packet has the preamble, of any version.
inline bool is_handshake(Bytes packet) {
  return packet.size() >= kPreamble.size() && std::equal(kPreamble.begin(), kPreamble.end() - 1, packet.begin());
}

template <class Message>
std::array<std::uint8_t, kPreamble.size() + sizeof(Message)> write_handshake(const Message& message) {
  std::array<std::uint8_t, kPreamble.size() + sizeof(Message)> packet{};
  store(packet.data(), kPreamble);
  store(&packet[kPreamble.size()], message);
  return packet;
}

// Returns nothing if the packet has another version or size.
template <class Message>
std::optional<Message> read_handshake(Bytes packet) {
  const bool ours = packet.size() == kPreamble.size() + sizeof(Message) &&
                    std::ranges::equal(packet.first(kPreamble.size()), kPreamble);
  return ours ? std::optional(load<Message>(&packet[kPreamble.size()])) : std::nullopt;
}

}  // namespace replicate::impl
