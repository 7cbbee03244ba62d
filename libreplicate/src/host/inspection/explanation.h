// Answers the inspector's question "why does this client see, or not see, this object, and how far behind is it?". It
// only reads what relevance and the scheduler keep anyway, so it costs a tick nothing.
#pragma once

#include <replicate/c/inspect.h>

#include "host/world.h"

namespace replicate::impl {

// The object must be alive.
rep_explanation explain(const rep_world& world, const Connection& connection, Index object);

// For how many ticks the oldest change that has not been sent has been waiting, or 0 if there is none. The slot must be
// in use and not leaving.
std::uint32_t staleness(const rep_world& world, const Connection& connection, SlotIndex slot);

}  // namespace replicate::impl
