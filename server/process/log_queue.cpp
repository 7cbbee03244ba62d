#include "server/process/log_queue.h"

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/process.h"
#include "server/process/system.h"
#include "server/process/threads.h"

namespace replicate::server {
namespace {

constexpr std::size_t kMostBytes = 8 << 20;
constexpr Time kFlushTimeout = std::chrono::seconds(2);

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
    while (true) system::write_to_standard_error(next());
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

}  // namespace

void start_log_queue() {
  system::survive_closed_pipes();  // A reader that goes away must not end the match either.
  queue = new LogQueue;
  start_threads("the log's thread", [] { std::thread([] { queue->write_for_ever(); }).detach(); });
  cli::set_log_output([](std::string entry) { queue->push(std::move(entry)); });
  std::atexit(flush_log);
  system::before_crash(flush_log);  // The last lines before a crash matter most.
}

void flush_log() {
  const Time deadline = cli::now() + kFlushTimeout;
  while (queue != nullptr && !queue->idle() && cli::now() < deadline)
    cli::sleep_until(cli::now() + std::chrono::milliseconds(1));
}

}  // namespace replicate::server
