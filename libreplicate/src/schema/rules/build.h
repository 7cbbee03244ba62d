// Checks a schema's declarations against Replicate's rules, and builds the model from them. This is the last step in
// loading any schema, and the way into rules/.
#pragma once

#include <memory>

#include "schema/declarations.h"
#include "schema/model.h"

namespace replicate::impl {

// `binary` is what the declarations were read from. Returns null if `diagnostics` holds any error, whether it was found
// here or earlier.
std::shared_ptr<const Schema> build_schema(const Declarations& declarations, Bytes binary, Diagnostics& diagnostics);

}  // namespace replicate::impl
