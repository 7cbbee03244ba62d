#include "cli/process.h"

#include <atomic>
#include <cstdio>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/system.h"

namespace replicate::cli {
namespace {

std::atomic<int> interrupts{0};
std::atomic<int> terminations{0};

// Only the third signal kills the program. Two may be a single request to stop, because `timeout` and some supervisors
// signal both the process and its group.
bool on_signal(system::StopSignal signal) {
  ++(signal == system::StopSignal::Terminate ? terminations : interrupts);
  return interrupts + terminations < 3;
}

}  // namespace

int run_program(std::string_view name, int argc, char** argv, int (*body)(Arguments)) {
  system::prepare_output();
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

Time now() { return std::chrono::steady_clock::now().time_since_epoch(); }

void sleep_until(Time moment) { system::sleep_for(moment - now()); }

void catch_stop_signals() { system::catch_stop_signals(on_signal); }

void catch_hangup() { system::catch_hangup(on_signal); }

StopCondition::StopCondition(std::optional<Time> length) : length_(length) { catch_stop_signals(); }

bool StopCondition::interrupted() { return interrupts > 0; }

bool StopCondition::terminated() { return terminations > 0; }

std::optional<Time> Interval::take_due() {
  const Time present = now();
  if (present - last_ < period_) return std::nullopt;
  return present - std::exchange(last_, present);
}

}  // namespace replicate::cli
