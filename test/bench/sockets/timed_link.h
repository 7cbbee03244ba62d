// Wraps a host's link in a stopwatch, so that the benchmark can tell a tick's time in sockets from its time in
// replication.
#pragma once

#include <replicate/endpoint.h>

namespace bench {

// The same endpoint, except that a host listening on it adds to `spent` the wall time of its polls, sends and flushes.
// That includes waiting for the workers that do them. `spent` must outlive the host.
replicate::Endpoint timed(const replicate::Endpoint& endpoint, replicate::Time& spent);

}  // namespace bench
