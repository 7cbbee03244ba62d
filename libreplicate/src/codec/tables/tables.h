// The tables encoding of state, whose packets are the FlatBuffers tables State and Reply of protocol.fbs. It takes more
// bytes than the packed encoding, but a client in any language can read it with flatc's generated code.
//
// This folder has nothing to do with messages, which are FlatBuffers in every encoding. It only borrows message/table.h
// to write and read the values inside an update or an input.
#pragma once

#include "codec/encoding.h"

namespace replicate::impl {

extern const Encoding kTablesEncoding;

std::unique_ptr<StateWriter> make_tables_writer();
std::unique_ptr<AckCodec> make_tables_ack_codec(const Schema& schema);

}  // namespace replicate::impl
