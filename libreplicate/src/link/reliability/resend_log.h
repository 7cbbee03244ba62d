#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "base/bytes.h"

namespace replicate::impl {

// What lets a connection be resumed, by its holder alone.
using ResumeSecret = std::array<std::uint8_t, 32>;

// One side's account of a connection's reliable packets, by which a new link carries on exactly where the last broke
// off. A link's own acknowledgements will not do: ENet gives them before a packet has been decrypted.
class ResendLog {
 public:
  void note_sent(Bytes packet) {
    unconfirmed_.emplace_back(packet.begin(), packet.end());
    bytes_ += packet.size();
  }
  // The other side has so many. False if that is more than were sent.
  bool confirm(std::uint64_t count) {
    if (count > confirmed_ + unconfirmed_.size()) return false;
    for (; confirmed_ < count; ++confirmed_, unconfirmed_.pop_front()) bytes_ -= unconfirmed_.front().size();
    return true;
  }
  // The same, at the start of a new link. False too if the other side has forgotten what it once confirmed.
  bool confirm_exactly(std::uint64_t count) { return count >= confirmed_ && confirm(count); }
  const std::deque<Buffer>& unconfirmed() const { return unconfirmed_; }
  std::size_t bytes() const { return bytes_; }
  // A host adds nothing to a full journal. Every resume sends all of it again, at the price of one small request.
  bool full() const { return bytes_ >= 128 * std::size_t{1024}; }

  // True if a receipt is now due. They are rare, so a connection at rest sends none.
  bool note_received(Bytes packet, bool may_answer = true) {
    constexpr std::size_t kLeastCharge = 256;
    constexpr std::size_t kBetweenReceipts = 16 * kLeastCharge;
    ++received_;
    unreceipted_ += packet.size() > kLeastCharge ? packet.size() : kLeastCharge;
    if (unreceipted_ < kBetweenReceipts || !may_answer) return false;
    unreceipted_ = 0;
    return true;
  }
  std::uint64_t received() const { return received_; }

 private:
  std::deque<Buffer> unconfirmed_;
  std::uint64_t confirmed_ = 0;
  std::size_t bytes_ = 0;
  std::uint64_t received_ = 0;
  std::size_t unreceipted_ = 0;
};

}  // namespace replicate::impl
