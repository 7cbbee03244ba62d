// Limits how much a peer can make ENet buffer: packets that are incomplete, or that wait for a missing one. The socket
// enforces the limits before each datagram, and EnetLink's sweep drops a peer that has reached them.
#pragma once

#include <cstddef>

#include "link/enet/library.h"

namespace replicate::impl {

struct ReceiveLimits {
  std::size_t bytes;
  // Packets are counted too, because ENet's count of bytes leaves out its own record of each. That takes about 200
  // bytes, even for an empty packet.
  std::size_t packets;
};

constexpr ReceiveLimits kTrustedLimits{512 * std::size_t{1024}, 2048};
// These are enough for the largest hello.
constexpr ReceiveLimits kUntrustedLimits{96 * std::size_t{1024}, 128};

// Makes ENet refuse the packets of a peer that has reached its limits. Call it just before ENet reads each of that
// peer's datagrams.
void enforce_receive_limits(const ENetPeer& sender);
// Chooses between the two sets of limits. Each peer starts untrusted.
void set_trusted(ENetPeer& peer, bool trusted);
// A peer at its limit cannot recover. ENet refuses everything from it, even the packet that the others are waiting for.
bool at_receive_limit(const ENetPeer& peer);

}  // namespace replicate::impl
