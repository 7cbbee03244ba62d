// The tables encoding: the State and AckPacket of protocol.fbs.
#pragma once

#include "codec/encoding.h"

namespace replicate::impl {

std::unique_ptr<StateWriter> make_tables_writer();
std::unique_ptr<StateReader> make_tables_reader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool);
std::unique_ptr<AckCodec> make_tables_ack_codec(const Schema& schema);

}  // namespace replicate::impl
