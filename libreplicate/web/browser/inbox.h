// Holds the packets that the browser has delivered until the game polls. A browser cannot be told to stop reading a
// WebSocket, and a hidden tab may not poll for minutes, so the inbox has to limit itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <vector>

#include <replicate/packet.h>

namespace replicate::web_impl {

class Inbox {
 public:
  struct Packet {
    Traffic traffic = Traffic::Reliable;
    std::vector<std::uint8_t> bytes;
  };

  // An unreliable packet may push out the oldest of its kind. Returns false if there is no room for a reliable one.
  bool push(Traffic traffic, PacketBytes bytes) {
    const bool reliable = traffic == Traffic::Reliable;
    if (reliable) {
      if (reliable_cost_ + cost(bytes) > kMostReliableCost) return false;
      reliable_cost_ += cost(bytes);
    } else if (unreliable_.size() == kMostUnreliable) {
      unreliable_.pop_front();
    }
    (reliable ? reliable_ : unreliable_).push_back({traffic, {bytes.begin(), bytes.end()}});
    return true;
  }

  // Returns the next packet, which lasts until the next call, or null. The reliable ones come first.
  const Packet* pop() {
    std::list<Packet>& queue = reliable_.empty() ? unreliable_ : reliable_;
    if (queue.empty()) return nullptr;
    popped_ = std::move(queue.front());
    queue.pop_front();
    if (popped_.traffic == Traffic::Reliable) reliable_cost_ -= cost(popped_.bytes);
    return &popped_;
  }

 private:
  static constexpr std::size_t kMostUnreliable = 512;
  static constexpr std::size_t kMostReliableCost = std::size_t{8} << 20U;

  // Even an empty packet takes memory.
  static std::size_t cost(PacketBytes bytes) { return bytes.size() + 64; }

  std::list<Packet> reliable_;
  std::list<Packet> unreliable_;
  std::size_t reliable_cost_ = 0;
  Packet popped_;
};

}  // namespace replicate::web_impl
