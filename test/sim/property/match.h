// The entry to the random matches. A seed decides the host's settings, the players, their links and all that they do.
// After the play, the world rests until every client agrees with the host.
#pragma once

#include <cstdint>
#include <string>

#include "sim/property/history.h"

namespace property {

// One seed in seven plays with many objects that are larger than a packet, and with a budget to match.
constexpr bool has_large_objects(std::uint64_t seed) { return seed % 7 == 2; }

// Returns the first promise that was broken, with the match's settings, or an empty string.
std::string play_match(std::uint64_t seed, Coverage* coverage = nullptr);

}  // namespace property
