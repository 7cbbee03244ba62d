// The schema's fingerprint, which is computed once as the last step of loading. A client sends it when it joins, and
// the host refuses a client whose fingerprint differs from its own.
#pragma once

#include <cstdint>

#include "schema/model.h"

namespace replicate::impl {

// Hashes everything that a host and a client must agree on. It leaves out what one side may tune alone: priority,
// radius, max_rate and notify. The result is the same on every platform. It is part of the protocol, so what goes into
// it must not change.
std::uint64_t fingerprint_of(const Schema& schema);

}  // namespace replicate::impl
