// Generates the island from a seed. The host does this when the game starts, and a client does it once it has loaded
// the world, so the terrain itself is never sent.
#pragma once

#include <cstdint>

#include "level.h"

namespace cubes {

// Every column is solid below this height, whatever the seed.
inline constexpr int kSeaBed = 11;
// Water fills what the land leaves empty below this height.
inline constexpr int kSeaLevel = 14;

// Uses integers only, so that every machine gets the same cubes.
Level generate_level(std::uint32_t seed);

}  // namespace cubes
