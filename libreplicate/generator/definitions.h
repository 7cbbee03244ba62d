// Writes the part of the generated header that a game reads most: the C++ type of each enum, struct, union and table.
#pragma once

#include <string>

#include "declared_names.h"
#include "spelling.h"

namespace replicate::generator {

// The text begins and ends in the global namespace.
std::string write_definitions(const impl::Schema& schema, const Spelling& spelling, const DeclaredNames& names);

}  // namespace replicate::generator
