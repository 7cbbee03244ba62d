// Plays one random match of any schema, between a Game and several Players, and then lets it come to rest.
#pragma once

#include "sim/property/nested/record.h"

namespace nested {

// Returns the first promise that was broken, or an empty text. With a `focus`, the match is about that table alone.
std::string play_match(const Versions& versions, std::uint64_t seed, Tally& tally, rep_type focus = 0);
// The same for a match that is recorded from a random tick on, and then shown to a client of the version `viewer`.
std::string replay_match(const Versions& versions, const Version& viewer, std::uint64_t seed, Tally& tally);

}  // namespace nested
