// The tables encoding: the State and Reply of protocol.fbs.
#pragma once

#include "codec/encoding.h"

namespace replicate::impl {

std::unique_ptr<StateWriter> make_tables_writer();
std::unique_ptr<StateReader> make_tables_reader(const std::vector<Plan>& plans, ImagePool& pool);
std::unique_ptr<ReplyCodec> make_tables_reply_codec(const Schema& schema);

}  // namespace replicate::impl
