// A batch is a packet of the packed form that holds many messages. A host writes one for each channel in a send, and a
// client in a flush. The layouts, after the byte that gives the kind:
//
//   Events    items, then 000
//     1   tick change, message                                      an event
//     01  ticket change, count less one number(0)                   a run of up to 256 accepted tickets
//     001 ticket change, status:2, refusal signed if the status is 0  another outcome
//   Effects   number wide, then for each: 1, tick change, message; then 0
//   Commands, Requests
//             for each: 1, ticket change, 1 for the same moment as before | 0 moment, message; then 0
//
//   message   type, and the body that packed/whole_values.h describes
//   moment    tick change, fraction:12, 0 | 1 frame:16, lags number(0), and each lag
//   lag       a reference, ticks * 4096 number(12), and its blend: age number(1), span number(1)
//   change    1 for the expected number | 0, and the difference from that as a signed
//   signed    a wide that holds 0, -1, 1, -2 and so on as 0, 1, 2, 3
//
// The expected tick is the batch's last, and the expected ticket is one more than its last. Both start at 0, so a batch
// can be read without any other. The statuses are Refused, Paused, Unanswered and Deferred. A batch of effects has a
// number so that a client can drop one that the link repeats.
#pragma once

#include <array>
#include <span>

#include "codec/message/outgoing_message.h"
#include "codec/message/packed_packet.h"
#include "codec/message/table.h"

namespace replicate::impl {

// The kind of batch that carries this kind of message.
PacketKind batch_kind(Kind kind);

// What one message or outcome took of a packet. A packet's own bits are charged to its first item and its last.
struct MessageCost {
  const Type* type = nullptr;  // Null for an outcome.
  std::size_t bits = 0;
  bool first = true;  // False for each piece of a message but its first.
};

// What the next item of a batch is coded against.
struct BatchContext {
  rep_tick tick = 0;
  rep_ticket next_ticket = 0;
  float fraction = 0;
  std::vector<envelope::Lag> lags;
  std::optional<std::uint16_t> frame;
};

class BatchWriter {
 public:
  void begin(PacketKind kind, std::uint64_t number = 0);
  // Returns false, with no change, if the finished batch might then be larger than `limit` bytes.
  bool add(const OutgoingMessage& message, std::size_t limit);
  // Begins an item whatever its size. The caller writes the message's type and body to the stream that is returned.
  BitWriter& add_head(const OutgoingMessage& message);
  // The bytes last until the next `begin`, and so do the costs.
  Bytes finish();
  std::span<const MessageCost> costs() const { return costs_; }
  // Gives back the memory that a large batch took.
  void release() { out_.release(); }

  bool empty() const { return costs_.empty(); }
  // The most bytes that the batch can take if it is finished now.
  std::size_t size() const { return size_with(0); }

 private:
  std::size_t size_with(std::size_t bits) const;
  void write_head(BitWriter& out, const Envelope& head) const;
  void start_item(const Type* type);
  void advance_context(const Envelope& head);
  void end_run();

  PacketKind kind_ = PacketKind::Events;
  BitWriter out_;
  BitWriter head_;  // Scratch.
  BatchContext context_;
  std::uint32_t run_ = 0;  // The tickets in the last item, if it is a run whose count is yet to be written.
  std::vector<MessageCost> costs_;
  std::size_t charged_ = 0;  // How many bits `costs_` accounts for.
};

// Reads untrusted bytes, one item at a time, so that the caller can hold each to its limits before the next is read.
class BatchReader {
 public:
  explicit BatchReader(const Schema& schema);

  // The batch must be one that carries messages of this kind. TableValue::unpack explains `most_bulk`.
  Error open(const envelope::Batch& batch, Kind kind, std::size_t most_bulk);
  bool done() const { return run_ == 0 && next_ == Item::End; }
  // Gives a Message, an Outcome or a Deferral. A message's value lasts until the next call, and may be moved away.
  Error next(Envelope& item);

  std::uint64_t number() const { return number_; }  // Of a batch of effects.
  // The bits that the last item took. The first and the last include the batch's own.
  std::size_t item_bits() const { return item_bits_; }
  unsigned type_bits(Kind kind) const;

 private:
  enum class Item : std::uint8_t { Message, Run, Outcome, End };

  void read_tag();
  void read_moment();
  void read_outcome(Envelope& item);
  Error read_message(Envelope& item);
  rep_ticket read_ticket();

  std::array<std::vector<const Type*>, static_cast<std::size_t>(Kind::Event) + 1> types_;  // By kind and index.
  BitReader in_{{}};
  Kind kind_ = Kind::Event;
  bool joined_ = false;
  std::size_t most_bulk_ = 0;
  std::uint64_t number_ = 0;
  BatchContext context_;
  Item next_ = Item::End;
  std::uint32_t run_ = 0;  // The accepted tickets that are yet to be given.
  TableValue value_;
  std::size_t uncharged_ = 0;  // The bits that follow the last item.
  std::size_t item_bits_ = 0;
};

}  // namespace replicate::impl
