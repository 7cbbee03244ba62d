// Starts threads, and explains the failure if the system refuses. All of the server's own threads start through this,
// before the first tick.
#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <system_error>

#include <fmt/core.h>

namespace replicate::server {

// Returns what `start` returns. If that cannot start a thread, throws an error that names `what`, since the system's
// own says only that some resource is unavailable.
template <class Start>
auto start_threads(std::string_view what, Start start) {
  // Stacks that only just fit under a limit on memory would leave none for ENet, which then aborts without a word. So
  // some is set aside while the threads start.
  static constexpr std::size_t kHeadroom = 16 << 20;
  const auto unmap = [](void* block) { munmap(block, kHeadroom); };
  try {
    void* block = mmap(nullptr, kHeadroom, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) throw std::system_error(errno, std::generic_category());
    const std::unique_ptr<void, decltype(unmap)> headroom(block, unmap);
    return start();
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format("cannot start {}: {}; the limit on threads or on memory may be too low", what,
                                         error.code().message()));
  }
}

}  // namespace replicate::server
