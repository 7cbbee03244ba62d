// The server's process of replicate-bench-sockets, and the figures that it measures.
#pragma once

#include <cstdint>

#include "bench/sockets/pipe.h"
#include "bench/sockets/plan.h"

namespace bench {

// A tick's time is the wall time of its own frame and of those since the last, which only serve the sockets.
struct Results {
  std::uint32_t ticks_due = 0;
  std::uint32_t ticks_held = 0;  // Stepped and sent before the next fell due.
  double ms_p50 = 0;
  double ms_p99 = 0;
  // The figures from here down to `bytes_per_client_tick` are means for one tick.
  double game_ms = 0;  // The step, with its edits to the world.
  double replication_ms = 0;
  double sockets_ms = 0;
  double cpu_ms = 0;  // Of all threads.
  double bytes_per_client_tick = 0;
  std::uint64_t lost_packets = 0;
  LoadResults load_results;  // Its `dropped` is the larger of the two sides' counts.
};

// Serves the plan's scene over loopback in real time. Throws if the clients do not all join.
Results run_server(const Plan& plan, const Pipe& load);

}  // namespace bench
