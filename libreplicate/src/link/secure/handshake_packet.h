#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "base/bytes.h"

namespace replicate::impl {

// Heads both packets of the handshake, and is Noise's prologue. The last byte is a version. No envelope begins so, as
// its root would lie a gigabyte away.
constexpr std::array<std::uint8_t, 8> kPreamble{'N', 'o', 'i', 's', 'e', 'N', 'X', 1};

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

// Nothing for another version or size.
template <class Message>
std::optional<Message> read_handshake(Bytes packet) {
  const bool ours = packet.size() == kPreamble.size() + sizeof(Message) &&
                    std::ranges::equal(packet.first(kPreamble.size()), kPreamble);
  return ours ? std::optional(load<Message>(&packet[kPreamble.size()])) : std::nullopt;
}

}  // namespace replicate::impl
