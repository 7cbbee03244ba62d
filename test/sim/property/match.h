// The entry to the random matches. A seed decides the host's settings, the players, their links and all that they do.
// After the play, the world rests until every client agrees with the host.
#pragma once

#include <cstdint>
#include <string>

namespace property {

// Returns the first promise that was broken, with the match's settings, or an empty string.
std::string play_match(std::uint64_t seed);

}  // namespace property
