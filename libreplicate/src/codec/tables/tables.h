// The tables encoding, whose packets are the FlatBuffers tables State and Reply of protocol.fbs. It takes more bytes
// than the packed encoding, but a client in any language can read it with flatc's generated code.
#pragma once

#include "codec/encoding.h"

namespace replicate::impl {

extern const Encoding kTablesEncoding;

std::unique_ptr<AckCodec> make_tables_ack_codec(const Schema& schema);

}  // namespace replicate::impl
