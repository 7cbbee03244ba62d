// Measures the heap, so that the soak test can tell whether memory grows from round to round.
#pragma once

#include <cstddef>

namespace soak {

// Bytes allocated and not yet freed. 0 where the allocator does not say, as under a sanitizer.
std::size_t live_heap_bytes();

}  // namespace soak
