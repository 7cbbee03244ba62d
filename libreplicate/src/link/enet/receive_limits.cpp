#include "link/enet/receive_limits.h"

#include <span>

namespace replicate::impl {
namespace {

const ReceiveLimits& limits_of(const ENetPeer& peer) {
  return peer.data != nullptr ? kTrustedLimits : kUntrustedLimits;
}

// ENet has a function for this, which its DLL does not export.
std::size_t length_of(const ENetList& list) {
  std::size_t length = 0;
  for (const ENetListNode* node = enet_list_begin(&list); node != enet_list_end(&list); node = enet_list_next(node))
    ++length;
  return length;
}

}  // namespace

// ENet has one limit for all peers, so it is set anew for the sender of each datagram.
void enforce_receive_limits(const ENetPeer& sender) {
  sender.host->maximumWaitingData = at_receive_limit(sender) ? 0 : limits_of(sender).bytes;
}

// The flag is kept in ENet's pointer for user data, which is null for an untrusted peer.
void set_trusted(ENetPeer& peer, bool trusted) { peer.data = trusted ? &peer : nullptr; }

bool at_receive_limit(const ENetPeer& peer) {
  std::size_t packets = 0;
  for (ENetChannel& channel : std::span(peer.channels, peer.channelCount)) {
    for (ENetList* list : {&channel.incomingReliableCommands, &channel.incomingUnreliableCommands}) {
      packets += length_of(*list);
    }
  }
  return peer.totalWaitingData >= limits_of(peer).bytes || packets >= limits_of(peer).packets;
}

}  // namespace replicate::impl
