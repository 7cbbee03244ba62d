// Carries reliable envelopes of any size in packets that fit a budget. When a host or a client flushes, an Outbox cuts
// an envelope that does not fit into Pieces. When the other side receives, an Assembler joins them again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "codec/message/envelope.h"

namespace replicate::impl {

// A queue of envelopes, which are sent in order.
class Outbox {
 public:
  // With less room than this, a piece would be mostly envelope.
  static constexpr std::size_t kLeastPiece = 192;

  struct Item {
    std::shared_ptr<const Buffer> envelope;  // Shared, since one event may wait in many connections' queues.
    std::vector<rep_id> references;          // The objects that the message refers to.
  };

  void push(Item item) {
    queued_ += item.envelope->size();
    items_.push_back(std::move(item));
  }

  // Calls send(packet) for the queued envelopes in order, until `room` bytes are used or may_go(item) is false. An
  // envelope that has been begun is continued without asking. Returns the bytes used.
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
  // A `send` callback may call these two. They give the whole envelope that its packet comes from, and whether the
  // packet is that envelope's first.
  Bytes sending() const { return *items_.front().envelope; }
  bool starting() const { return sent_ == 0; }

  std::size_t queued() const { return queued_; }  // In bytes.
  std::size_t count() const { return items_.size(); }

 private:
  std::deque<Item> items_;
  std::size_t sent_ = 0;  // How many bytes of the first item have been sent.
  std::size_t queued_ = 0;
};

class Assembler {
 public:
  // Reads a reliable packet. `complete` is false after a piece that is not the last. Otherwise `body` is the whole
  // envelope, which lasts until the next call. `max_size` limits the message that the pieces may add up to.
  Error read(Bytes packet, std::size_t max_size, Envelope& body, bool& complete);

 private:
  Buffer bytes_;
  std::uint32_t total_ = 0;  // The size of the envelope that is being joined, or 0 if there is none.
};

}  // namespace replicate::impl
