// Reads a recording of real motion from a CSV file, and measures what it costs to replicate.
#pragma once

#include <cstdint>
#include <string>

#include "bench/public/match.h"

namespace bench::public_scenes {

struct TraceFile {
  std::string path;  // "-" is standard input.
  std::uint32_t tick_rate = 30;
  // The recording is cut into this many spans of equal length, which are played at once to make a crowd.
  int overlay = 1;
};

// The first third of the ticks is a warm-up. In the totals, `items` counts the times after it that an object appeared
// or its rounded state changed. Throws if the file is not a trace, or if a replica is wrong.
Totals play_trace_file(const TraceFile& file, const Conditions& conditions);

}  // namespace bench::public_scenes
