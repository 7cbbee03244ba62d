// Counts the structs that share some storage. A game may move a string or a collection from one object to another, and
// two of the host's workers may then take and release a share of it at once.
#pragma once

#include <atomic>
#include <cstdint>

namespace replicate::impl {

using SharerCount = std::atomic<std::uint32_t>;

}  // namespace replicate::impl
