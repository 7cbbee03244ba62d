// The world of version1.save, which has something of every kind that a save holds. It must stay as it is.
#pragma once

#include "match.h"

namespace saves {

// A hero with a value in every field, several of which the wire could not carry.
Hero sample_hero();
// Builds the world in a new match, and saves it.
Bytes make_sample();
// Checks a match that has just loaded that save, and plays on in it.
void expect_sample(Match& match);

}  // namespace saves
