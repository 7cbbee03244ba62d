// The body of a message in the packed form: the game's struct as a stream of bits. It is written when the game sends
// the message, and TableValue::unpack reads it when the packet is received. Each variable follows in turn:
//
//   string     its length, in just enough bits for max_length, and then its bytes
//   vector     its length likewise, and then each element's variables, or a 0 for an element that would take no bits
//   reference  generation number(1), and then index number(12). A generation of 0 is followed instead by 0 for no
//              object, or by 1 and the id:64, which serves for any number that is unlike an id.
//   other      its whole value, as in an update
#pragma once

#include <vector>

#include "codec/bits.h"
#include "schema/model.h"

namespace replicate::impl {

// Every value is made valid and rounded, exactly as by TableWriter::write_message, and each variable that did not fit
// the schema is appended to `clamped`. Returns the message's bulk, which TableValue::unpack explains.
std::size_t pack_body(BitWriter& out, const Type& type, const void* value, std::vector<const Variable*>& clamped);

void write_reference(BitWriter& out, rep_id id);
rep_id read_reference(BitReader& in);

}  // namespace replicate::impl
