#include "codec/message/message_encoder.h"

#include "codec/message/packed_body.h"

namespace replicate::impl {
namespace {

// A generous allowance for the offsets, lengths and padding of a FlatBuffer.
std::size_t most_table_size(const Type& type, std::size_t bulk) {
  const std::size_t ids = type.fields.empty() ? 0 : type.fields.back().id + std::size_t{1};
  return type.layout.size + 2 * bulk + 64 * (type.fields.size() + 1) + 2 * ids;
}

}  // namespace

OutgoingMessage MessageEncoder::pack(const Type& type, const void* value, envelope::Message head,
                                     std::vector<const Variable*>& clamped) {
  OutgoingMessage message{&type, std::move(head)};
  writer_.begin(batch_kind(type.kind));
  BitWriter& out = writer_.add_head(message);
  message.body_at = out.size();
  out.put(type.index, reader_.type_bits(type.kind));
  const std::size_t bulk = pack_body(out, type, value != nullptr ? value : type.layout.defaults.data(), clamped);
  message.body_bits = out.size() - message.body_at;
  message.table_size = most_table_size(type, bulk);
  const Bytes packed = writer_.finish();
  message.packed.assign(packed.begin(), packed.end());
  writer_.release();
  return message;
}

void MessageEncoder::prepare(OutgoingMessage& message, MessageForm form) {
  if (form == MessageForm::Packed || !message.envelope.empty()) return;
  if (message.type == nullptr) {
    message.envelope = write_envelope(message.head);
    return;
  }
  Envelope item;
  fatal_if(reader_.open({message.packed}, message.type->kind, SIZE_MAX));
  fatal_if(reader_.next(item));
  envelope::Message whole = std::get<envelope::Message>(message.head);
  whole.body = table_writer_.write_valid_message(*message.type, std::get<envelope::Message>(item).unpacked->get());
  message.table_size = whole.body.size();
  message.envelope = write_envelope(whole);
}

bool MessageEncoder::fits(OutgoingMessage& message, std::size_t limit) {
  if (message.table_size > limit) prepare(message, MessageForm::Envelopes);
  return message.table_size <= limit;
}

}  // namespace replicate::impl
