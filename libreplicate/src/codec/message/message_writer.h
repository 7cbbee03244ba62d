// Fills one channel's packets with messages, within a number of bytes, when a host sends or a client flushes. It hides
// the connection's form from the queues: packed messages share a batch, and each envelope is a packet of its own.
#pragma once

#include <functional>

#include "codec/message/batch.h"

namespace replicate::impl {

class MessageWriter {
 public:
  // With less room than this, a piece would be mostly envelope.
  static constexpr std::size_t kLeastPiece = 192;

  using Send = std::function<void(Bytes packet, std::span<const MessageCost> costs)>;

  explicit MessageWriter(std::size_t max_packet) : max_packet_(max_packet), max_datagram_(max_packet) {}

  // Keeps later batches and pieces to this size. A message that is larger still gets a packet to itself.
  void limit_datagrams(std::size_t size) { max_datagram_ = size; }

  // Until `finish`, packets of messages of this kind go to `send`, and take at most `room` bytes in all. Outcomes count
  // as events. For effects, `batches` counts the connection's batches, which are numbered by it.
  void begin(MessageForm form, Kind kind, std::size_t room, Send send, std::uint64_t* batches = nullptr);
  // Returns false if the whole message does not fit a packet, or the room that is left.
  bool add(const OutgoingMessage& message);
  // Sends a piece that begins `offset` bytes into the message. Returns how many of the message's bytes it holds, which
  // is 0 if there is too little room. For an effect, `effect` is the number that its pieces share.
  std::size_t add_piece(const OutgoingMessage& message, std::size_t offset, std::uint64_t effect = 0);
  // Sends the last batch, and returns the room that is left.
  std::size_t finish();

  MessageForm form() const { return form_; }

 private:
  void begin_batch();
  void send_batch();
  void send_alone(Bytes packet, const Type* type, bool first);
  std::size_t limit() const { return std::min(room_, batch_.empty() ? max_packet_ : max_datagram_); }

  std::size_t max_packet_;
  std::size_t max_datagram_;
  MessageForm form_ = MessageForm::Envelopes;
  Kind kind_ = Kind::Event;
  std::size_t room_ = 0;  // The open batch has not been taken from it yet.
  Send send_;
  std::uint64_t* batches_ = nullptr;
  BatchWriter batch_;
};

}  // namespace replicate::impl
