// Counts allocations, for the tests that a steady tick makes none. allocations.cpp replaces operator new in the whole
// test program.
#pragma once

#include <cstddef>

namespace scenario {

// Calls of operator new so far, the library's included.
std::size_t allocations();

}  // namespace scenario
