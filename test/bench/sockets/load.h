// The clients' process of replicate-bench-sockets. It runs a few real clients and many stubs against the server's
// process.
#pragma once

#include "bench/sockets/pipe.h"
#include "bench/sockets/plan.h"

namespace bench {

// Plays all of the plan's clients, until the server asks for the LoadResults.
void run_load(const Plan& plan, const Pipe& server);

}  // namespace bench
