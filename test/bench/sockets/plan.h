// What the two processes of replicate-bench-sockets share: the settings of the run, and the messages on their pipe. The
// process with the clients is called the load.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <string>

#include <replicate/base.h>

#include "bench/scene.h"
#include "cli/endpoints.h"

namespace bench {

struct Plan {
  Scene scene;  // With no objects, the clients are idle.
  std::uint64_t seed = 1;
  std::uint32_t threads = 1;
  replicate::Time length{};
  replicate::Encryption encryption;  // The clients pin the server's key, and so accept its certificate.
  std::string transport;             // "udp", or the scheme of a URL.
  std::uint32_t real_clients = 4;
  double loss = 0;
  replicate::Time latency{};  // For the round trip.

  bool has_lossy_line() const { return loss != 0 || latency != replicate::Time{}; }
  replicate::Endpoint endpoint(const std::string& host, const std::string& port) const {
    return replicate::cli::endpoint_maker(encryption)((transport == "udp" ? "" : transport + "://") + host + ":" +
                                                      port);
  }
  bool idle() const { return scene.objects == 0; }
};

// The server first sends its port, and then each phase as it begins.
enum class Phase : std::uint8_t {
  Measuring,  // The time of the server's next tick follows this one.
  Resting,
  // The bodies, their ids and the avatars' connections follow this one. The load answers with its LoadResults, and
  // ends.
  Checking,
};

struct LoadResults {
  std::uint64_t mismatches = 0;
  std::uint32_t dropped = 0;
  double cores = 0;  // The load's CPU time over the time measured.
  // These are of the real clients, and are measured only on a lossy line.
  double stale_mean_ms = 0;
  double stale_worst_ms = 0;
  double round_trip_ms = 0;
  std::uint32_t late_ticks = 0;  // Each of them spoils the figures a little.
};

// The CPU time of all of this process's threads.
inline replicate::Time cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace bench
