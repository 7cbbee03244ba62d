// The server's system calls on Linux and macOS.
#include <dlfcn.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>

#include "server/process/system.h"

namespace replicate::server::system {
namespace {

void (*crash_action)() = nullptr;
std::array<struct sigaction, NSIG> earlier_actions{};

// Runs the action, and then lets the earlier handler deal with the signal.
void on_crash(int number, siginfo_t* info, void* /*context*/) {
  crash_action();
  sigaction(number, &earlier_actions[number], nullptr);
  // A fault happens again when the handler returns, with its address intact. A signal that was sent does not, so it is
  // raised again.
  if (number == SIGABRT || info->si_code <= 0 || info->si_code == SI_USER) std::raise(number);
}

}  // namespace

void survive_file_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void survive_closed_pipes() { std::signal(SIGPIPE, SIG_IGN); }

void before_crash(void (*action)()) {
  crash_action = action;
  struct sigaction handler {};
  handler.sa_sigaction = on_crash;
  handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV})
    sigaction(number, &handler, &earlier_actions[number]);
}

void write_to_standard_error(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{STDERR_FILENO, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

bool write_to_standard_output(const std::string& text, Time timeout) {
  pollfd room{STDOUT_FILENO, POLLOUT, 0};
  return poll(&room, 1, static_cast<int>(timeout / std::chrono::milliseconds(1))) != 0 &&
         std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0;
}

std::shared_ptr<void> hold_memory(std::size_t bytes) {
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  return {block, [bytes](void* held) { munmap(held, bytes); }};
}

std::error_code check_writable(const std::filesystem::path& folder) {
  return {access(folder.c_str(), W_OK) == 0 ? 0 : errno, std::generic_category()};
}

// The error code is always the same, and only the loader knows the cause.
std::string load_failure(const std::error_code& error) {
  const char* cause = dlerror();
  return cause != nullptr ? cause : error.message();
}

}  // namespace replicate::server::system
