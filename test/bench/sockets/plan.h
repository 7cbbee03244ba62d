// What the server's process and the load's agree on.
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

// The server first sends its address, and then these in order.
enum class Phase : std::uint8_t {
  Measuring,
  Resting,
  // Followed by the bodies, their ids and the avatars' connections. The load answers with its Findings, and ends.
  Checking,
};

struct LoadResults {
  std::uint64_t mismatches = 0;
  std::uint32_t dropped = 0;
  double cores = 0;  // The load's CPU time over the time measured.
};

// Of all of this process's threads.
inline replicate::Time cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace bench
