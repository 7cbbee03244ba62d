#include "codec/message/message_encoder.h"

#include "codec/packed/whole_values.h"

namespace replicate::impl {

OutgoingMessage MessageEncoder::pack(const Type& type, const void* value, envelope::Message head,
                                     std::vector<const Variable*>& clamped) {
  OutgoingMessage message{&type, std::move(head)};
  writer_.begin(batch_kind(type.kind));
  BitWriter& out = writer_.add_head(message);
  message.body_at = out.size();
  message.type_bits = reader_.type_bits(type.kind);
  out.put(type.index, message.type_bits);
  ValuePacker packer(out, clamped);
  packer.pack(type.layout, value != nullptr ? value : type.layout.defaults.data());
  message.body_bits = out.size() - message.body_at;
  message.table_size =
      type.layout.size + 2 * packer.sizes().bulk + most_table_overhead(type.fields) + packer.most_entry_overhead();
  message.memory = packer.sizes().memory;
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
  if (message.type != nullptr && message.memory > most_message_memory(message.type->kind)) {
    message.table_size = std::max(message.memory, limit + 1);
    return false;
  }
  if (message.table_size > limit) prepare(message, MessageForm::Envelopes);
  return message.table_size <= limit;
}

}  // namespace replicate::impl
