#include "codec/message/message_writer.h"

namespace replicate::impl {
namespace {

// The most bytes that a piece adds to those that it carries.
constexpr std::size_t piece_overhead(MessageForm form, bool of_effect) {
  if (form == MessageForm::Packed) return of_effect ? 20 : 8;
  return of_effect ? 80 : 56;
}

}  // namespace

void MessageWriter::begin(MessageForm form, Kind kind, std::size_t room, Send send, std::uint64_t* batches) {
  form_ = form;
  kind_ = kind;
  room_ = room;
  send_ = std::move(send);
  batches_ = batches;
  begin_batch();
}

void MessageWriter::begin_batch() { batch_.begin(batch_kind(kind_), batches_ != nullptr ? *batches_ : 0); }

bool MessageWriter::add(const OutgoingMessage& message) {
  if (form_ == MessageForm::Envelopes) {
    if (message.envelope.size() > limit()) return false;
    send_alone(message.envelope, message.type, true);
    return true;
  }
  if (batch_.add(message, limit())) return true;
  // A new packet helps only if it was the packet that was full, and not the room.
  if (batch_.empty() || room_ <= max_datagram_ || message.packed.size() > room_ - batch_.size()) return false;
  send_batch();
  return batch_.add(message, limit());
}

std::size_t MessageWriter::add_piece(const OutgoingMessage& message, std::size_t offset, std::uint64_t effect) {
  if (room_ < kLeastPiece + (batch_.empty() ? 0 : batch_.size())) return 0;
  send_batch();
  const Bytes whole = message.alone(form_);
  const std::size_t taken =
      std::min(whole.size() - offset, std::min(room_, max_datagram_) - piece_overhead(form_, effect != 0));
  const envelope::Piece piece{static_cast<std::uint32_t>(whole.size()), whole.subspan(offset, taken), effect,
                              effect != 0 ? static_cast<std::uint32_t>(offset) : 0};
  send_alone(write_packet(form_, piece), message.type, offset == 0);
  return taken;
}

std::size_t MessageWriter::finish() {
  send_batch();
  send_ = nullptr;
  return room_;
}

void MessageWriter::send_batch() {
  if (batch_.empty()) return;
  const Bytes packet = batch_.finish();
  room_ -= packet.size();
  send_(packet, batch_.costs());
  if (batches_ != nullptr) ++*batches_;
  begin_batch();
}

void MessageWriter::send_alone(Bytes packet, const Type* type, bool first) {
  const MessageCost cost{type, 8 * packet.size(), first};
  room_ -= packet.size();
  send_(packet, {&cost, 1});
}

}  // namespace replicate::impl
