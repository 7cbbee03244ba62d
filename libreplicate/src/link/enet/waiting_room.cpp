#include "link/enet/waiting_room.h"

#include <span>

namespace replicate::impl {
namespace {

const WaitingRoom& room_of(const ENetPeer& peer) { return peer.data != nullptr ? kWideRoom : kNarrowRoom; }

// ENet has one limit for all peers, so it is set for the sender of each datagram just before ENet reads that.
int ENET_CALLBACK set_limit(ENetHost* host, ENetEvent* /*event*/) {
  if (host->receivedDataLength < sizeof(ENetProtocolHeader::peerID)) return 0;
  const std::size_t sender = (host->receivedData[0] << 8U | host->receivedData[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
  if (sender >= host->peerCount) return 0;
  const ENetPeer& peer = host->peers[sender];
  host->maximumWaitingData = room_is_full(peer) ? 0 : room_of(peer).bytes;
  return 0;
}

}  // namespace

void enforce_waiting_rooms(ENetHost& host) { host.intercept = set_limit; }

void set_wide_room(ENetPeer& peer, bool wide) { peer.data = wide ? &peer : nullptr; }

bool room_is_full(const ENetPeer& peer) {
  std::size_t packets = 0;
  for (ENetChannel& channel : std::span(peer.channels, peer.channelCount)) {
    for (ENetList* list : {&channel.incomingReliableCommands, &channel.incomingUnreliableCommands}) {
      if (!enet_list_empty(list)) packets += enet_list_size(list);
    }
  }
  return peer.totalWaitingData >= room_of(peer).bytes || packets >= room_of(peer).packets;
}

}  // namespace replicate::impl
