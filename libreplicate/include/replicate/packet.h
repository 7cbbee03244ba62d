// Packets, as the simulated link and a game's own transport see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <replicate/c/packet.h>

namespace replicate {

inline constexpr std::size_t kMaxPacketSize = REP_MAX_PACKET_SIZE;
// Added to each packet. Only a transport or simulated link beneath `encrypted` sees it.
inline constexpr std::size_t kEncryptionOverhead = REP_ENCRYPTION_OVERHEAD;

using PacketBytes = std::span<const std::uint8_t>;

enum class Traffic {
  // Arrives exactly once and in order: joining, events, commands.
  Reliable = REP_TRAFFIC_RELIABLE,
  // May be lost, repeated or reordered: objects, inputs, acknowledgements.
  State = REP_TRAFFIC_STATE,
  // Likewise: effects and requests.
  Messages = REP_TRAFFIC_MESSAGES,
};

}  // namespace replicate
