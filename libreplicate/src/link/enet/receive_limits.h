// What a peer may make ENet hold: packets that are incomplete, or that wait for a missing one.
#pragma once

#include <cstddef>

#include "link/enet/library.h"

namespace replicate::impl {

struct ReceiveLimits {
  std::size_t bytes;
  // ENet does not count its own record of each packet, which takes about 200 bytes even if the packet is empty.
  std::size_t packets;
};

constexpr ReceiveLimits kTrustedLimits{512 * std::size_t{1024}, 2048};
// Holds the largest greeting.
constexpr ReceiveLimits kUntrustedLimits{96 * std::size_t{1024}, 128};

// Has ENet refuse the packets of a peer whose room is full. Call just before ENet reads each of its datagrams.
void enforce_receive_limits(const ENetPeer& sender);
// Each peer starts with the narrow one.
void set_trusted(ENetPeer& peer, bool trusted);
// If so, ENet refuses everything from the peer, the packet that the rest are waiting for too.
bool at_receive_limit(const ENetPeer& peer);

}  // namespace replicate::impl
