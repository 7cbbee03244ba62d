// The packed encoding at wire level 1, which release 1.0 speaks. docs/protocol.md gives its layout bit by bit.
#pragma once

#include "codec/encoding.h"

namespace replicate::impl {

constexpr std::size_t kLeastPackedBudget = 32;

extern const Encoding kPackedEncoding;
// The same packets without values: an update says only which object and which fields it concerns.
extern const Encoding kInPlaceEncoding;

std::unique_ptr<StateWriter> make_packed_writer(const std::vector<TypeCodec>& type_codecs, const CommonMasks& masks,
                                                bool with_values);
std::unique_ptr<AckCodec> make_packed_ack_codec(const Schema& schema);

}  // namespace replicate::impl
