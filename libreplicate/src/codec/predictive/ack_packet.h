// The reply of the packed encoding at wire level 2. A client writes it when it flushes a frame, and the host reads it
// before its next step.
#pragma once

#include <memory>

#include "codec/state/ack_packet.h"

namespace replicate::impl {

std::unique_ptr<AckCodec> make_predictive_ack_codec(const Schema& schema);

}  // namespace replicate::impl
