// The programs' system calls on Linux and macOS.
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "cli/system.h"

namespace replicate::cli::system {
namespace {

std::atomic<StopHandler> stop_handler{nullptr};

void on_signal(int number) {
  if (stop_handler.load()(number == SIGTERM ? StopSignal::Terminate : StopSignal::Interrupt)) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

const char* const kHomeVariable = "HOME";
const bool kPathsAreBytes = true;

void prepare_output() {}

void allow_many_sockets() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void sleep_for(Time span) { std::this_thread::sleep_for(span); }

std::tm local_calendar(std::time_t time) {
  std::tm result{};
  localtime_r(&time, &result);
  return result;
}

std::tm utc_calendar(std::time_t time) {
  std::tm result{};
  gmtime_r(&time, &result);
  return result;
}

void catch_stop_signals(StopHandler handler) {
  stop_handler = handler;
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

void catch_hangup(StopHandler handler) {
  stop_handler = handler;
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

}  // namespace replicate::cli::system
