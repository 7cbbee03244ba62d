// Works out what a client was shown of an object when it sent a request or a command. The game asks for that while it
// handles the message in its step. objects/rewind_history.h keeps the past states.
#pragma once

#include "host/world.h"

namespace replicate::impl {

// Returns the object's struct as the sender saw it, or null if the sender did not have it in view. The object must be
// alive, and its type must have a history.
const void* rewind(rep_world& world, const Connection& sender, rep_ticket ticket, Index object);

}  // namespace replicate::impl
