// Lets a connection be resumed on a new link with no reliable packet lost or repeated. The host and the client each
// keep one, and note in it every reliable packet that they send or receive.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include "base/bytes.h"

namespace replicate::impl {

// The host gives this to the client in its Welcome. Only someone who has it can resume the connection.
using ResumeSecret = std::array<std::uint8_t, 32>;

// It keeps each packet that was sent until the other side gives a receipt for it, which is a count of the packets that
// it has. A link's own acknowledgements will not do: ENet gives them before a packet has been decrypted.
class ResendLog {
 public:
  void note_sent(Bytes packet) {
    unconfirmed_.emplace_back(packet.begin(), packet.end());
    bytes_ += packet.size();
  }
  // At the start of a new link: the other side has received exactly so many packets. Returns false if that is more than
  // were sent, or fewer than it has confirmed before.
  bool confirm_exactly(std::uint64_t count) { return count >= confirmed_ && confirm(count); }
  const std::deque<Buffer>& unconfirmed() const { return unconfirmed_; }
  std::size_t bytes() const { return bytes_; }
  // A host sends no more events while the log is full. The limit is there because a resume sends the whole log again,
  // at the price of one small request.
  bool full() const { return bytes_ >= 128 * std::size_t{1024}; }

  // Counts a reliable packet that has arrived, and calls send_receipt(count) if a receipt is now due. Receipts are
  // rare, so a connection at rest sends none. A receipt enters the log too, so a side that must bound its log passes
  // `respect_limit`, and then sends none while the log is full.
  //
  // If the packet is itself a receipt, `receipt` is its count. Returns false if that is more than were sent.
  template <class SendReceipt>
  bool note_received(Bytes packet, std::optional<std::uint64_t> receipt, bool respect_limit, SendReceipt send_receipt) {
    constexpr std::size_t kLeastCharge = 256;
    constexpr std::size_t kBetweenReceipts = 16 * kLeastCharge;
    if (receipt && !confirm(*receipt)) return false;
    ++received_;
    unreceipted_ += packet.size() > kLeastCharge ? packet.size() : kLeastCharge;
    if (unreceipted_ < kBetweenReceipts || (respect_limit && full())) return true;
    unreceipted_ = 0;
    send_receipt(received_);
    return true;
  }
  std::uint64_t received() const { return received_; }

 private:
  bool confirm(std::uint64_t count) {
    if (count > confirmed_ + unconfirmed_.size()) return false;
    for (; confirmed_ < count; ++confirmed_, unconfirmed_.pop_front()) bytes_ -= unconfirmed_.front().size();
    return true;
  }

  std::deque<Buffer> unconfirmed_;
  std::uint64_t confirmed_ = 0;
  std::size_t bytes_ = 0;
  std::uint64_t received_ = 0;
  std::size_t unreceipted_ = 0;
};

}  // namespace replicate::impl
