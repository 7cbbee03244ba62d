#pragma once

#include <cstddef>

namespace scenario {

// Calls of operator new so far, the library's included.
std::size_t allocations();

}  // namespace scenario
