// How one object stands with one connection, read from what relevance and the scheduler keep.
#pragma once

#include <replicate/c/inspect.h>

#include "host/world.h"

namespace replicate::impl {

// For an object that is alive.
rep_explanation explain(const rep_world& world, const Connection& connection, Index object);

// For a slot that is in use and not leaving.
std::uint32_t staleness(const rep_world& world, const Connection& connection, SlotIndex slot);

}  // namespace replicate::impl
