// The wire's levels. Level 1 is the wire of release 1.0, and each later level adds to the one before. A client's Join
// gives the highest level that it speaks, and the host's Welcome gives the level that both then use.
#pragma once

#include <cstdint>

namespace replicate::impl {

using WireLevel = std::uint8_t;

constexpr WireLevel kHighestWireLevel = 2;

}  // namespace replicate::impl
