// Puts the members of an enum in order of value, which is the order that the fingerprint hashes them in.
#pragma once

#include "schema/model.h"

namespace replicate::impl {

// Members that share a value get the same order on every platform, and it is the one that release 1.0 gave them.
void sort_members(Enum& enumeration);

}  // namespace replicate::impl
