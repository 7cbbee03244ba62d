#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/fifo.h"
#include "base/time.h"
#include "link/reliability/congestion.h"

namespace replicate::impl {

// Numbers a connection's state packets, and decides from the acknowledgements what became of each, oldest first.
class SentPackets {
 public:
  struct Packet {
    std::uint32_t tick = 0;
    std::uint32_t updates = 0;  // How many of each the caller remembers for it.
    std::uint32_t fragments = 0;
    bool delivered = false;
    Time sent_at = 0;
  };

  explicit SentPackets(std::uint64_t first_sequence = 1) : first_(first_sequence), next_(first_sequence) {}

  std::uint64_t next_sequence() const { return next_; }
  void add(const Packet& packet) {
    packets_.push(packet);
    ++next_;
  }

  // Bit i of `applied` is for `sequence` - i. False if that names a packet never sent.
  bool acknowledge(std::uint16_t sequence, std::span<const std::uint32_t> applied, Time now);

  // Calls settle(packet) for each whose fate is known. A client drops packets older than a tick that it has applied, so
  // one is lost for certain when a later tick is acknowledged without it.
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
    // Otherwise a round trip longer than the time-out would never be measured.
    if (timed_out) timeout_ = std::min(2 * timeout_, kLongestTimeout);
  }

  // Gives up on everything in flight, when tick numbers start again.
  template <class Settle>
  void abandon(Settle settle) {
    for (; !packets_.empty(); packets_.pop()) settle(packets_[0]);
    newest_delivered_ = 0;
  }

  // What was learnt of the last route says nothing of a new one.
  void forget_route() {
    round_trip_ = 0;
    timeout_ = kSecond;
    congestion_ = {};
  }

  std::uint32_t newest_delivered_tick() const { return newest_delivered_; }
  Time round_trip() const { return round_trip_; }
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
