// Works out how a schema's tables lie inside each other: which are used at all, and which may hold themselves. It is
// the last step of reading the declarations.
#pragma once

#include "schema/declarations.h"

namespace replicate::impl {

// Sets `reached` and `nested` on each record and union, and `boxed` on each field and each member of a union.
void find_nesting(Declarations& declarations);

}  // namespace replicate::impl
