// Makes an OutgoingMessage when the game sends a message, and gives it an envelope when a recipient needs one.
#pragma once

#include "codec/message/batch.h"

namespace replicate::impl {

class MessageEncoder {
 public:
  explicit MessageEncoder(const Schema& schema) : reader_(schema) {}

  // A null `value` stands for the type's defaults. Each variable that did not fit the schema is appended to `clamped`.
  OutgoingMessage pack(const Type& type, const void* value, envelope::Message head,
                       std::vector<const Variable*>& clamped);
  // Makes the message ready to be sent in this form, unless it is already.
  void prepare(OutgoingMessage& message, MessageForm form);
  // Whether the message's `table_size` is within the limit. If it is not, that size is exact.
  bool fits(OutgoingMessage& message, std::size_t limit);

 private:
  BatchWriter writer_;
  BatchReader reader_;
  TableWriter table_writer_;
};

}  // namespace replicate::impl
