#pragma once

#include <memory>

#include "schema/declarations.h"
#include "schema/model.h"

namespace replicate::impl {

// Null if there are mistakes, new or earlier.
std::shared_ptr<const Schema> build_schema(const Declarations& declarations, Diagnostics& diagnostics);

}  // namespace replicate::impl
