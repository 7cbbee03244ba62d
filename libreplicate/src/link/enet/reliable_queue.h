// Holds one peer's reliable packets, from the send until they and all before them are acknowledged. EnetLink pushes a
// packet at each reliable send, and advances the queue then and in each sweep.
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

// ENet is given only a window of the packets, for two reasons. Its own queue has no bound, and it walks that queue at
// every flush. It would also run so far ahead of a lost packet that the receiver reached its receive limits, and then
// refused that packet for good.
class ReliableQueue {
 public:
  void push(Bytes packet);
  void forget_acknowledged();
  // Forgets what was acknowledged, and gives ENet what then fits the window.
  void advance(ENetPeer& peer);
  // Gives ENet every packet, and lifts ENet's own window too. This is for a link that is being destroyed, and will not
  // hear the acknowledgements.
  void give_all(ENetPeer& peer);
  // Call this only after the peer has been reset, since ENet's packets point into the queue.
  void clear();

  std::size_t bytes() const { return bytes_; }
  bool empty() const { return entries_.empty(); }
  bool all_given() const { return given_ == entries_.size(); }

 private:
  struct Entry {
    OwnedPacket packet;  // Null once ENet has it.
    std::size_t size = 0;
    bool released = false;  // ENet has freed the packet, which it does on its acknowledgement.
  };

  bool give_next(ENetPeer& peer);

  std::deque<Entry> entries_;
  std::size_t given_ = 0;  // How many entries, from the front, ENet has been given.
  std::size_t given_bytes_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace replicate::impl
