// What the two processes of replicate-bench-sockets share: the settings of the run, and the messages on their pipe. The
// process with the clients is called the load.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

#include <replicate/base.h>

#include "bench/scene.h"

namespace bench {

struct Plan {
  Scene scene;  // With no objects, the clients are idle.
  std::uint64_t seed = 1;
  std::uint32_t threads = 1;
  replicate::Time length{};
  bool plain = false;

  bool idle() const { return scene.objects == 0; }
};

// The server first sends its address, and then each phase as it begins.
enum class Phase : std::uint8_t {
  Measuring,
  Resting,
  // The bodies, their ids and the avatars' connections follow this one. The load answers with its LoadResults, and
  // ends.
  Checking,
};

struct LoadResults {
  std::uint64_t mismatches = 0;
  std::uint32_t dropped = 0;
  double cores = 0;  // The load's CPU time over the time measured.
};

// The CPU time of all of this process's threads.
inline replicate::Time cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace bench
