// How large a schema's tables and structs will be once they are flattened, worked out without flattening them. A few
// lines of nested structs and arrays can stand for billions of values.
#pragma once

#include "schema/declarations.h"
#include "schema/diagnostics.h"

namespace replicate::impl {

// False, with a mistake, if a limit is passed or a struct's members do not lie inside it. Otherwise the declarations
// are safe to flatten.
bool check_sizes(const Declarations& declarations, Diagnostics& diagnostics);

}  // namespace replicate::impl
