#include "server/process/log_queue.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/process.h"
#include "server/process/threads.h"

namespace replicate::server {
namespace {

constexpr std::size_t kMostBytes = 8 << 20;
constexpr Time kFlushTimeout = std::chrono::seconds(2);

// Writes to standard error without stdio. A blocked writer would hold stdio's lock, and so block the game and exit()
// too.
void write_all(std::string_view text) {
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

class LogQueue {
 public:
  // A full queue drops its oldest lines, so that the line that says why the server ended is always kept.
  void push(std::string entry) {
    const std::scoped_lock lock(mutex_);
    for (bytes_ += entry.size(); bytes_ > kMostBytes && !entries_.empty(); ++dropped_) pop();
    entries_.push_back(std::move(entry));
    idle_ = false;
    waiting_.notify_one();
  }

  [[noreturn]] void write_for_ever() {
    while (true) write_all(next());
  }

  bool idle() const { return idle_; }

 private:
  std::string pop() {
    std::string entry = std::move(entries_.front());
    entries_.pop_front();
    bytes_ -= entry.size();
    return entry;
  }

  std::string next() {
    std::unique_lock lock(mutex_);
    idle_ = entries_.empty();
    waiting_.wait(lock, [this] { return !entries_.empty(); });
    if (dropped_ == 0) return pop();
    const std::string gap =
        fmt::format("{} lines of the log were dropped, since it was not read in time", std::exchange(dropped_, 0));
    return cli::log_entry(gap, REP_LOG_WARNING) + pop();
  }

  std::mutex mutex_;
  std::condition_variable waiting_;
  std::deque<std::string> entries_;
  std::size_t bytes_ = 0;
  std::uint64_t dropped_ = 0;
  std::atomic<bool> idle_{true};  // This is read without the lock, which a crashed thread may hold.
};

// The queue is never destroyed, because its thread may be blocked in a write when the process ends.
LogQueue* queue = nullptr;
std::array<struct sigaction, NSIG> earlier_actions{};

// Flushes the log, since the last lines before a crash matter most. Then lets the earlier handler deal with the signal.
void on_crash(int number, siginfo_t* info, void* /*context*/) {
  flush_log();
  sigaction(number, &earlier_actions[number], nullptr);
  // A fault happens again when the handler returns, with its address intact. A signal that was sent does not, so it is
  // raised again.
  if (number == SIGABRT || info->si_code <= 0) std::raise(number);
}

}  // namespace

void start_log_queue() {
  std::signal(SIGPIPE, SIG_IGN);  // A reader that goes away must not end the match either.
  queue = new LogQueue;
  start_threads("the log's thread", [] { std::thread([] { queue->write_for_ever(); }).detach(); });
  cli::set_log_output([](std::string entry) { queue->push(std::move(entry)); });
  std::atexit(flush_log);
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV})
    sigaction(number, &action, &earlier_actions[number]);
}

void flush_log() {
  const Time deadline = cli::now() + kFlushTimeout;
  while (queue != nullptr && !queue->idle() && cli::now() < deadline) poll(nullptr, 0, 1);
}

}  // namespace replicate::server
