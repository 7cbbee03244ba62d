// Starts threads, and explains the failure if the system refuses. All of the server's own threads start through this,
// before the first tick.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "server/process/system.h"

namespace replicate::server {

// Returns what `start` returns. If that cannot start a thread, throws an error that names `what`, since the system's
// own says only that some resource is unavailable.
template <class Start>
auto start_threads(std::string_view what, Start start) {
  // Stacks that only just fit under a limit on memory would leave none for ENet, which then aborts without a word. So
  // some is set aside while the threads start.
  static constexpr std::size_t kHeadroom = 16 << 20;
  try {
    const std::shared_ptr<void> headroom = system::hold_memory(kHeadroom);
    return start();
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format("cannot start {}: {}; the limit on threads or on memory may be too low", what,
                                         error.code().message()));
  }
}

// A thread whose destructor asks it to stop, and waits for it. It stands in for std::jthread, which libc++ lacks.
class ScopedThread {
 public:
  // `stop` must make `body` return, even if that has not yet begun.
  ScopedThread(std::function<void()> body, std::function<void()> stop)
      : stop_(std::move(stop)), thread_(std::move(body)) {}
  ScopedThread(const ScopedThread&) = delete;
  ScopedThread& operator=(const ScopedThread&) = delete;
  ~ScopedThread() {
    stop_();
    thread_.join();
  }

 private:
  std::function<void()> stop_;
  std::thread thread_;
};

}  // namespace replicate::server
