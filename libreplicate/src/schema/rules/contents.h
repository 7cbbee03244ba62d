// Works out what each type holds at any depth, once all have been built. A table may hold itself, so that cannot be
// done while it is built.
#pragma once

#include "schema/diagnostics.h"
#include "schema/model.h"

namespace replicate::impl {

// Sets each type's `contents`, and `notify` on each field that holds one marked so. It also checks the keys of maps.
void find_contents(Schema& schema, Diagnostics& diagnostics);

}  // namespace replicate::impl
