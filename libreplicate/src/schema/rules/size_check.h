// Works out how large a schema's tables and structs will be once they are flattened, without flattening them. A few
// lines of nested structs and arrays can stand for billions of values, so build_schema checks this first.
#pragma once

#include "schema/declarations.h"
#include "schema/diagnostics.h"

namespace replicate::impl {

// Reports an error and returns false if a limit is exceeded, or if a struct's members do not lie inside it. Otherwise
// the declarations are safe to flatten.
bool check_sizes(const Declarations& declarations, Diagnostics& diagnostics);

}  // namespace replicate::impl
