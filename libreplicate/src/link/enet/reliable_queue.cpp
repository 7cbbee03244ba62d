#include "link/enet/reliable_queue.h"

#include <utility>

#include "link/enet/waiting_room.h"
#include "link/link.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kWindowPackets = kWideRoom.packets / 2;
constexpr std::size_t kWindowBytes = kWideRoom.bytes / 2;

void ENET_CALLBACK mark_released(ENetPacket* packet) { *static_cast<bool*>(packet->userData) = true; }

}  // namespace

void ReliableQueue::push(Bytes packet) {
  OwnedPacket copy(enet_packet_create(packet.data(), packet.size(), ENET_PACKET_FLAG_RELIABLE));
  if (!copy) fatal("out of memory");
  entries_.push_back({std::move(copy), packet.size()});
  bytes_ += packet.size();
}

void ReliableQueue::advance(ENetPeer& peer) {
  for (; given_ > 0 && entries_.front().released; --given_) {
    given_bytes_ -= entries_.front().size;
    bytes_ -= entries_.front().size;
    entries_.pop_front();
  }
  for (; !all_given() && given_ < kWindowPackets && given_bytes_ < kWindowBytes; ++given_) {
    Entry& entry = entries_[given_];
    if (enet_peer_send(&peer, static_cast<enet_uint8>(Channel::Reliable), entry.packet.get()) != 0) return;
    ENetPacket* packet = entry.packet.release();
    packet->userData = &entry.released;
    packet->freeCallback = mark_released;
    given_bytes_ += entry.size;
  }
}

void ReliableQueue::clear() {
  entries_.clear();
  given_ = given_bytes_ = bytes_ = 0;
}

}  // namespace replicate::impl
