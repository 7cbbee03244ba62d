// The server's --record. It starts before the game's first step, and is closed when the server stops.
#pragma once

#include <replicate/recording.h>

#include "server/options.h"

namespace replicate::server {

// Returns a recorder that is not started, unless the options ask for one. A recording that is at the path already is
// first renamed, as from match.rec to match.1.rec. Throws if any other file is there, or if the path cannot be written.
Recorder start_recording(World world, const Options& options);

}  // namespace replicate::server
