#pragma once

#include <future>
#include <thread>

#include "server/vitals.h"

namespace replicate::server::agones {

// Keeps Agones informed from a thread of its own, if AGONES_SDK_HTTP_PORT is set, and otherwise does nothing.
class Reporter {
 public:
  // Throws cli::UsageError if the variable is not a port. The board must outlive this.
  explicit Reporter(const VitalsBoard& board);
  // Reports the shutdown, in at most three seconds. Agones then deletes the pod, so this should be the last to go.
  ~Reporter();
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;

 private:
  std::promise<Time> shutdown_deadline_;
  std::thread thread_;
};

}  // namespace replicate::server::agones
