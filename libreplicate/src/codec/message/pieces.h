// Carries reliable messages of any size in packets that fit a budget. When a host or a client flushes, an Outbox cuts a
// message that does not fit into Pieces. When the other side receives, an Assembler joins them again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>

#include "codec/message/message_writer.h"

namespace replicate::impl {

// The most bytes that a message of this size can take alone in a packet, in either form. An id that is far from usual
// takes a little more room packed than in a FlatBuffer.
constexpr std::uint64_t most_bytes_for(std::uint64_t table_size) { return table_size + table_size / 16 + 1024; }

// A queue of messages and outcomes, which are sent in order.
class Outbox {
 public:
  static constexpr std::size_t kLeastPiece = MessageWriter::kLeastPiece;

  // The message must have been prepared for the form in which it will be drained. Here, `form` only decides how many
  // bytes it counts for.
  void push(std::shared_ptr<const OutgoingMessage> message, MessageForm form) {
    const std::size_t size = std::max<std::size_t>(1, message->alone(form).size());
    queued_ += size;
    items_.push_back({std::move(message), size});
  }

  // Gives the queued messages to the writer in order, until it has no more room or may_go(message) is false. A message
  // that has been begun is continued without asking. Calls begun() as each message, or its first piece, is given.
  template <class MayGo, class Begun>
  void drain(MessageWriter& writer, MayGo may_go, Begun begun) {
    while (!items_.empty() && (sent_ != 0 || may_go(*items_.front().message))) {
      const OutgoingMessage& message = *items_.front().message;
      const bool whole = sent_ == 0 && writer.add(message);
      const std::size_t taken = whole ? 0 : writer.add_piece(message, sent_);
      if (!whole && taken == 0) break;
      if (sent_ == 0) begun();
      sent_ += taken;
      if (!whole && sent_ < message.alone(writer.form()).size()) continue;
      queued_ -= items_.front().size;
      items_.pop_front();
      sent_ = 0;
    }
  }

  void drain(MessageWriter& writer) {
    drain(
        writer, [](const OutgoingMessage&) { return true; }, [] {});
  }

  // In bytes. It is 0 only if the queue is empty.
  std::size_t queued() const { return sent_ != 0 ? queued_ - std::min(sent_, items_.front().size - 1) : queued_; }
  std::size_t count() const { return items_.size(); }

 private:
  struct Item {
    std::shared_ptr<const OutgoingMessage> message;  // Shared, since one event may wait in many connections' queues.
    std::size_t size = 0;
  };

  std::deque<Item> items_;
  std::size_t sent_ = 0;  // How many bytes of the first item have been sent.
  std::size_t queued_ = 0;
};

// Reads the packet that some pieces have added up to.
Error read_joined(MessageForm form, Bytes packet, Envelope& body);

class Assembler {
 public:
  // Reads a reliable packet. `complete` is false after a piece that is not the last. Otherwise `body` is the whole
  // envelope, which lasts until the next call. `max_size` limits the message that the pieces may add up to.
  Error read(MessageForm form, Bytes packet, std::size_t max_size, Envelope& body, bool& complete);

 private:
  Buffer bytes_;
  std::uint32_t total_ = 0;  // The size of the envelope that is being joined, or 0 if there is none.
};

}  // namespace replicate::impl
