// Reliable envelopes of any size, as a stream of packets that fit a budget.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "codec/message/envelope.h"

namespace replicate::impl {

class Outbox {
 public:
  // With less room than this, a piece would be mostly envelope.
  static constexpr std::size_t kLeastPiece = 192;

  struct Item {
    std::shared_ptr<const Buffer> envelope;
    std::vector<rep_id> names;  // The objects that it refers to.
  };

  void push(Item item) {
    queued_ += item.envelope->size();
    items_.push_back(std::move(item));
  }

  // Calls send(packet) in order, until `room` bytes are used or may_go(letter) is false. Returns the bytes used.
  template <class MayGo, class Send>
  std::size_t drain(std::size_t room, std::size_t max_packet, MayGo may_go, Send send) {
    std::size_t used = 0;
    while (!items_.empty() && (sent_ != 0 || may_go(items_.front()))) {
      const Bytes whole = *items_.front().envelope;
      const std::size_t limit = std::min(room - used, max_packet);
      Bytes taken = whole;
      if (sent_ == 0 && whole.size() <= limit) {
        send(whole);
        used += whole.size();
      } else if (limit >= kLeastPiece) {
        taken = whole.subspan(sent_, std::min(whole.size() - sent_, limit - envelope::kPieceOverhead));
        const Buffer piece = write_envelope(envelope::Piece{static_cast<std::uint32_t>(whole.size()), taken});
        send(piece);
        used += piece.size();
      } else {
        break;
      }
      queued_ -= taken.size();
      sent_ += taken.size();
      if (sent_ < whole.size()) continue;
      items_.pop_front();
      sent_ = 0;
    }
    return used;
  }

  template <class Send>
  std::size_t drain(std::size_t room, std::size_t max_packet, Send send) {
    return drain(
        room, max_packet, [](const Item&) { return true; }, send);
  }
  // During `send`: the envelope that the packet is of, and whether the packet is its first.
  Bytes sending() const { return *items_.front().envelope; }
  bool starting() const { return sent_ == 0; }

  std::size_t queued() const { return queued_; }
  std::size_t count() const { return items_.size(); }

 private:
  std::deque<Item> items_;
  std::size_t sent_ = 0;  // Of the first letter.
  std::size_t queued_ = 0;
};

class Assembler {
 public:
  // Reads a reliable packet. `complete` is false after a piece that is not the last; otherwise `body` is the whole
  // envelope, which lasts until the next call.
  Error read(Bytes packet, std::size_t max_size, Envelope& body, bool& complete);

 private:
  Buffer bytes_;
  std::uint32_t total_ = 0;  // 0 between envelopes.
};

}  // namespace replicate::impl
