// Plays one random match, and checks every frame, notice and message in it against the model.
#pragma once

#include "sim/property/one_moment/model.h"

namespace one_moment {

struct Result {
  std::string failure;  // The first, or empty.
  Tally tally;
};

struct MatchOptions {
  std::uint32_t wire_level = 0;  // 0 is the highest.
  Tally tally = {};              // The match counts on from this.
};

Result play_match(std::uint64_t seed, const MatchOptions& options = {});

}  // namespace one_moment
