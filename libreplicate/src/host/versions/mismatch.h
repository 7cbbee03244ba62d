// Words the refusal of a client whose schema the host does not accept. Handshake sends it, and a game may show it to
// its player as it is.
#pragma once

#include "codec/message/envelope.h"
#include "schema/model.h"

namespace replicate::impl {

// `revision` is that of the host's schema.
Error schema_mismatch(const Schema& schema, std::uint32_t revision, const envelope::Join& join);

}  // namespace replicate::impl
