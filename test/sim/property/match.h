#pragma once

#include <cstdint>
#include <string>

namespace property {

// Plays the match that a seed stands for. Returns the first promise that was broken, with the match's settings, or
// nothing.
std::string play_match(std::uint64_t seed);

}  // namespace property
