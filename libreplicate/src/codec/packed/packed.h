// The packed encoding, which is the default and the smallest. docs/protocol.md gives its layout bit by bit.
#pragma once

#include "codec/encoding.h"

namespace replicate::impl {

constexpr std::size_t kLeastPackedBudget = 32;

extern const Encoding kPackedEncoding;
// The same packets without values: an update says only which object and which fields it concerns.
extern const Encoding kInPlaceEncoding;

std::unique_ptr<AckCodec> make_packed_ack_codec(const Schema& schema);

}  // namespace replicate::impl
