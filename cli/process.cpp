#include "cli/process.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>
#include <utility>
#include <vector>

#include <fmt/core.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "cli/log.h"

namespace replicate::cli {
namespace {

std::atomic<int> interrupts{0};
std::atomic<int> terminations{0};

// Only the third signal kills the program. Two may be a single request to stop, because `timeout` and some supervisors
// signal both the process and its group.
void on_signal(int number) {
  ++(number == SIGTERM ? terminations : interrupts);
  if (interrupts + terminations < 3) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

int run_program(std::string_view name, int argc, char** argv, int (*body)(Arguments)) {
  try {
    const std::vector<std::string> arguments(argv + (argc > 0 ? 1 : 0), argv + argc);
    const int status = body(arguments);
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const UsageError& error) {
    write_line(fmt::format("{0}: {1}; see {0} --help", name, error.what()));
    return kWrongUsage;
  } catch (const std::exception& error) {
    write_line(fmt::format("{}: {}", name, error.what()));
    return kFailure;
  }
}

void allow_many_sockets() {
#ifndef _WIN32
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
#endif
}

Time now() { return std::chrono::steady_clock::now().time_since_epoch(); }

void sleep_until(Time moment) { std::this_thread::sleep_for(moment - now()); }

void catch_stop_signals() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

void catch_hangup() {
#ifndef _WIN32
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
#endif
}

StopCondition::StopCondition(std::optional<Time> length) : length_(length) { catch_stop_signals(); }

bool StopCondition::interrupted() { return interrupts > 0; }

bool StopCondition::terminated() { return terminations > 0; }

std::optional<Time> Interval::take_due() {
  const Time present = now();
  if (present - last_ < period_) return std::nullopt;
  return present - std::exchange(last_, present);
}

}  // namespace replicate::cli
