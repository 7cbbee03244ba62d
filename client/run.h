// The main loop of `watch` and `bots`. It connects the clients, and gives each a frame every 8 ms, all on one thread.
// At the end it writes the dump, disconnects and prints the totals.
#pragma once

#include "client/options.h"

namespace replicate::client {

// Throws, after printing the totals, if a client could not join or was dropped.
void run(const Options& options);

}  // namespace replicate::client
