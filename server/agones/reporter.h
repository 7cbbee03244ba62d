#pragma once

#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "server/agones/lifecycle.h"
#include "server/monitoring/server_stats.h"

namespace replicate::server::agones {

// Keeps Agones informed from a thread of its own, if AGONES_SDK_HTTP_PORT is set, and otherwise does nothing.
class Reporter {
 public:
  // Throws cli::UsageError if the variable is not a port, and another exception if the thread cannot start. The board
  // must outlive this. `allocation_timeout` is how long the players of an allocation have to join.
  Reporter(const SharedStats& shared_stats, Time allocation_timeout);
  // Reports the shutdown, in at most three seconds. Agones then deletes the pod, so this should be the last to go.
  ~Reporter();
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;

  // Nothing unless the server is allocated. Then it is the time, by cli::now(), until which players may be on their
  // way, which is in the past if all have joined. Any thread may call it, and it never waits for the sidecar.
  std::optional<Time> players_expected_until() const;

 private:
  void run(const SharedStats& shared_stats, Lifecycle lifecycle, std::future<Time> end);

  mutable std::mutex mutex_;
  std::optional<Time> players_expected_until_;
  std::promise<Time> shutdown_deadline_;
  std::thread thread_;
};

}  // namespace replicate::server::agones
