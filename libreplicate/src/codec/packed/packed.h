// The packed encoding. docs/protocol.md gives its layout bit by bit.
#pragma once

#include "codec/encoding.h"

namespace replicate::impl {

// Without values, updates only say which objects and fields they concern, for a client that reads in place.
std::unique_ptr<StateWriter> make_packed_writer(const std::vector<TypeCodec>& type_codecs, bool with_values);
// Without a pool, it reads those.
std::unique_ptr<StateReader> make_packed_reader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool* pool);
std::unique_ptr<AckCodec> make_packed_ack_codec(const Schema& schema);

}  // namespace replicate::impl
