#include "link/enet/reliable_queue.h"

#include <utility>

#include "link/enet/receive_limits.h"
#include "link/link.h"

namespace replicate::impl {
namespace {

// The window is half of what a receiver buffers for a trusted peer, so an honest sender stays within those limits.
constexpr std::size_t kWindowPackets = kTrustedLimits.packets / 2;
constexpr std::size_t kWindowBytes = kTrustedLimits.bytes / 2;

void ENET_CALLBACK mark_released(ENetPacket* packet) { *static_cast<bool*>(packet->userData) = true; }

}  // namespace

void ReliableQueue::push(Bytes packet) {
  OwnedPacket copy(enet().packet_create(packet.data(), packet.size(), ENET_PACKET_FLAG_RELIABLE));
  if (!copy) fatal("out of memory");
  entries_.push_back({std::move(copy), packet.size()});
  bytes_ += packet.size();
}

void ReliableQueue::forget_acknowledged() {
  for (; given_ > 0 && entries_.front().released; --given_) {
    given_bytes_ -= entries_.front().size;
    bytes_ -= entries_.front().size;
    entries_.pop_front();
  }
}

void ReliableQueue::advance(ENetPeer& peer) {
  forget_acknowledged();
  while (given_ < kWindowPackets && given_bytes_ < kWindowBytes) {
    if (!give_next(peer)) return;
  }
}

void ReliableQueue::give_all(ENetPeer& peer) {
  // ENet multiplies the window by its throttle.
  peer.windowSize = UINT32_MAX / ENET_PEER_PACKET_THROTTLE_SCALE;
  while (give_next(peer)) continue;
}

bool ReliableQueue::give_next(ENetPeer& peer) {
  if (all_given()) return false;
  Entry& entry = entries_[given_];
  if (enet().peer_send(&peer, static_cast<enet_uint8>(Channel::Reliable), entry.packet.get()) != 0) return false;
  ENetPacket* packet = entry.packet.release();
  packet->userData = &entry.released;
  packet->freeCallback = mark_released;
  given_bytes_ += entry.size;
  ++given_;
  return true;
}

void ReliableQueue::clear() {
  entries_.clear();
  given_ = given_bytes_ = bytes_ = 0;
}

}  // namespace replicate::impl
