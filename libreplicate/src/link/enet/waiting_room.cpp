#include "link/enet/waiting_room.h"

#include <span>

namespace replicate::impl {
namespace {

const WaitingRoom& room_of(const ENetPeer& peer) { return peer.data != nullptr ? kWideRoom : kNarrowRoom; }

}  // namespace

// ENet has one limit for all peers.
void enforce_waiting_room(const ENetPeer& sender) {
  sender.host->maximumWaitingData = room_is_full(sender) ? 0 : room_of(sender).bytes;
}

void set_wide_room(ENetPeer& peer, bool wide) { peer.data = wide ? &peer : nullptr; }

bool room_is_full(const ENetPeer& peer) {
  std::size_t packets = 0;
  for (ENetChannel& channel : std::span(peer.channels, peer.channelCount)) {
    for (ENetList* list : {&channel.incomingReliableCommands, &channel.incomingUnreliableCommands}) {
      if (!enet_list_empty(list)) packets += enet().list_size(list);
    }
  }
  return peer.totalWaitingData >= room_of(peer).bytes || packets >= room_of(peer).packets;
}

}  // namespace replicate::impl
