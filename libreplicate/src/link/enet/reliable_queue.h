#pragma once

#include <cstddef>
#include <deque>
#include <memory>

#include "base/bytes.h"
#include "link/enet/library.h"

namespace replicate::impl {

struct DestroyPacket {
  void operator()(ENetPacket* packet) const { enet().packet_destroy(packet); }
};
using OwnedPacket = std::unique_ptr<ENetPacket, DestroyPacket>;

// One peer's reliable packets, from the send until they and all before them are acknowledged.
//
// ENet gets only a window of them. Its own queue has no bound and is walked at every flush. And it would run so far
// ahead of a lost packet that the receiver reached its limit on waiting data, and then refused that packet for good.
class ReliableQueue {
 public:
  void push(Bytes packet);
  void forget_acknowledged();
  // Forgets what was acknowledged, and gives ENet what then fits the window.
  void advance(ENetPeer& peer);
  // Lifts our window and ENet's, for a link that will not be there to hear the acknowledgements.
  void give_all(ENetPeer& peer);
  // Only once the peer has been reset, since ENet's packets point into the queue.
  void clear();

  std::size_t bytes() const { return bytes_; }
  bool empty() const { return entries_.empty(); }
  bool all_given() const { return given_ == entries_.size(); }

 private:
  struct Entry {
    OwnedPacket packet;  // Null once ENet has it.
    std::size_t size = 0;
    bool released = false;  // By ENet, which happens on its acknowledgement.
  };

  bool give_next(ENetPeer& peer);

  std::deque<Entry> entries_;
  std::size_t given_ = 0;
  std::size_t given_bytes_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace replicate::impl
