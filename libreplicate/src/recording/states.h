// Moves the struct of a recorded object to where it is needed: into a client without the fields that its viewer may not
// see, or into a host's store so that the next commit finds what has changed.
#pragma once

#include "schema/model.h"

namespace replicate::impl {

// Resets every variable, at any depth, that this access does not see.
void redact_struct(const Layout& layout, void* value, FieldAccess access);

// Makes a store's struct equal to a recorded one. Of a vector it writes only the elements that differ, and it shares
// the rest of what is indirect.
void assign_recorded(const Layout& layout, const void* from, void* to);

}  // namespace replicate::impl
