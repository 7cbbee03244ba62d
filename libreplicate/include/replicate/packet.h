// The sizes and classes of packets. A game meets packets only if it brings its own Transport or filters a
// SimulatedLink. Both are called from within a host's or client's `receive` and `flush`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <replicate/c/packet.h>

namespace replicate {

// The most bytes in a packet, before encryption.
inline constexpr std::size_t kMaxPacketSize = REP_MAX_PACKET_SIZE;
// The bytes that encryption adds to each packet. A transport or simulated link sees them only if its endpoint is
// wrapped in `encrypted`.
inline constexpr std::size_t kEncryptionOverhead = REP_ENCRYPTION_OVERHEAD;

using PacketBytes = std::span<const std::uint8_t>;

// The class of a packet, which says how it must be delivered.
enum class Traffic {
  // Joining, events and commands. They arrive exactly once and in order.
  Reliable = REP_TRAFFIC_RELIABLE,
  // Objects, inputs and acknowledgements. They may be lost, repeated or reordered.
  State = REP_TRAFFIC_STATE,
  // Effects and requests. They may be lost, repeated or reordered.
  Messages = REP_TRAFFIC_MESSAGES,
};

}  // namespace replicate
