// Numbers one connection's state packets, and decides from the acknowledgements whether each was delivered or lost. It
// also measures the round trip and the loss. The host adds each packet as it sends it, passes in acknowledgements as it
// receives them, and then calls `settle` to learn what must be sent again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/fifo.h"
#include "base/time.h"
#include "link/reliability/congestion.h"

namespace replicate::impl {

class SentPackets {
 public:
  struct Packet {
    std::uint32_t tick = 0;
    // How many records the caller keeps of what the packet held: of single updates, words of steady ones, and
    // fragments.
    std::uint32_t updates = 0;
    std::uint32_t steady_words = 0;
    std::uint32_t fragments = 0;
    std::uint32_t bytes = 0;  // Its own, and those of the messages that went just before it.
    bool bundled = false;     // It shares its fate with the other packets of a bundle.
    bool delivered = false;
    bool missed = false;  // An acknowledgement of a later tick has covered it, and said that it was not applied.
    Time sent_at = 0;
  };

  explicit SentPackets(std::uint64_t first_sequence = 1) : first_(first_sequence), next_(first_sequence) {}

  std::uint64_t next_sequence() const { return next_; }
  void add(const Packet& packet) {
    packets_.push(packet);
    ++next_;
  }

  // Bit i of `applied` says that the client applied the packet `sequence` - i. Returns false if `sequence` names a
  // packet that was never sent.
  bool acknowledge(std::uint16_t sequence, std::span<const std::uint32_t> applied, Time now);

  // Calls settle(packet) for each packet whose fate is known, oldest first, and forgets it. A client drops packets that
  // are older than a tick that it has applied. So a packet is lost for certain when a later tick is acknowledged
  // without it. A packet also counts as lost when its time-out passes. Only one that is `missed` surely never arrived.
  template <class Settle>
  void settle(Time now, Settle settle) {
    bool timed_out = false;
    while (!packets_.empty()) {
      const Packet packet = packets_[0];
      if (!packet.delivered && packet.tick >= newest_delivered_) {
        if (now - packet.sent_at < timeout_) break;
        timed_out = true;
      }
      packets_.pop();
      loss_ += ((packet.delivered ? 0.0F : 1.0F) - loss_) / 64;
      settle(packet);
    }
    // The time-out backs off. Otherwise a round trip that is longer than it would never be measured.
    if (timed_out) timeout_ = std::min(2 * timeout_, kLongestTimeout);
  }

  // Gives up on every packet in flight. This is for when tick numbers start again.
  template <class Settle>
  void abandon(Settle settle) {
    for (; !packets_.empty(); packets_.pop()) settle(packets_[0]);
    newest_delivered_ = 0;
  }

  // Forgets the round trip and the rate, which say nothing of a new route.
  void forget_route() {
    round_trip_ = 0;
    timeout_ = kSecond;
    congestion_ = {};
  }

  std::uint32_t newest_delivered_tick() const { return newest_delivered_; }
  Time round_trip() const { return round_trip_; }
  // The share of packets that were lost, as a moving average over about 64.
  float loss() const { return loss_; }
  Congestion& congestion() { return congestion_; }
  const Congestion& congestion() const { return congestion_; }

 private:
  static constexpr Time kLongestTimeout = 8 * kSecond;

  Fifo<Packet> packets_;
  std::uint64_t first_;
  std::uint64_t next_;
  std::uint32_t newest_delivered_ = 0;
  Time round_trip_ = 0;
  Time timeout_ = kSecond;
  float loss_ = 0;
  Congestion congestion_;
};

}  // namespace replicate::impl
