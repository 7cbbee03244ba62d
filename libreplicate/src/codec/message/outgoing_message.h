// A message or an outcome on its way out, from the game's call until it is written into a packet. One may wait in many
// connections' queues, which share it.
//
// MessageEncoder packs a message when the game sends it, and that is the only copy of the game's struct that is kept.
// The envelope is made from the packed bits, once, if some recipient needs that form.
#pragma once

#include <vector>

#include "codec/bits.h"
#include "codec/message/envelope.h"
#include "schema/model.h"

namespace replicate::impl {

// The largest FlatBuffer of an effect: 16 KiB of the game's values, and some room for the table around them.
constexpr std::size_t kMaxEffectSize = 16 * std::size_t{1024} + 256;

struct OutgoingMessage {
  const Buffer& alone(MessageForm form) const { return form == MessageForm::Packed ? packed : envelope; }
  void copy_type_and_body(BitWriter& out) const { out.put_stream(packed.data(), body_at, body_bits); }
  void copy_body(BitWriter& out) const { out.put_stream(packed.data(), body_at + type_bits, body_bits - type_bits); }

  const Type* type = nullptr;  // Null for an outcome.
  Envelope head;               // An Outcome, a Deferral, or a Message without its body.
  // A batch that holds only this message. Its type and body are the `body_bits` that begin at the bit `body_at`, and
  // other batches copy them from there. An outcome has none.
  Buffer packed = {};
  std::size_t body_at = 0;
  std::size_t body_bits = 0;
  unsigned type_bits = 0;  // How many of those are the type.
  Buffer envelope = {};    // Empty until it is needed.
  // The size of the body as a FlatBuffer, which is what the limits on a message's size mean in either form. Until there
  // is an envelope, this is only an upper bound.
  std::size_t table_size = 0;
  std::size_t memory = 0;               // What its lists and maps will take on arrival.
  std::vector<rep_id> references = {};  // The objects that an event names.
};

}  // namespace replicate::impl
