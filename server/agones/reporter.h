// Keeps Agones, the game server manager for Kubernetes, informed of the server's state. It runs a thread of its own if
// AGONES_SDK_HTTP_PORT is set, and otherwise does nothing. That thread reads SharedStats. The tick loop asks it only
// whether players are still expected.
#pragma once

#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "server/agones/lifecycle.h"
#include "server/monitoring/server_stats.h"

namespace replicate::server::agones {

class Reporter {
 public:
  // Throws cli::UsageError if the variable is not a port, and another exception if the thread cannot start.
  // `shared_stats` must outlive this. `allocation_timeout` is how long the players of an allocation have to join.
  Reporter(const SharedStats& shared_stats, Time allocation_timeout);
  // Reports the shutdown, in at most three seconds. Agones then deletes the pod, so destroy this after everything else.
  ~Reporter();
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;

  // Returns the time, by cli::now(), until which players may be on their way. It is in the past if all have joined, and
  // is nothing unless the server is allocated. Any thread may call this, and it never waits for the sidecar.
  std::optional<Time> players_expected_until() const;

 private:
  void run(const SharedStats& shared_stats, Lifecycle lifecycle, std::future<Time> end);

  mutable std::mutex mutex_;
  std::optional<Time> players_expected_until_;
  std::promise<Time> shutdown_deadline_;
  std::thread thread_;
};

}  // namespace replicate::server::agones
