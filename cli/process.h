// What every program needs around its main loop: exit statuses, the clock, and stopping on a signal.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <replicate/base.h>

namespace replicate::cli {

constexpr int kSuccess = 0;
constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

// The largest value of --seconds. It is 31 years, well inside what Time can hold.
constexpr Time kLongestRun = std::chrono::seconds(1'000'000'000);

// Ends the program with kWrongUsage. Any other exception ends it with kFailure.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Arguments = std::span<const std::string>;

// Calls `body` with the arguments after the program's name, and turns an exception into one line and an exit status.
int run_program(std::string_view name, int argc, char** argv, int (*body)(Arguments));

// Reads a monotonic clock.
Time now();
void sleep_until(Time moment);
inline double in_seconds(Time time) { return std::chrono::duration<double>(time).count(); }
inline double in_ms(Time time) { return std::chrono::duration<double, std::milli>(time).count(); }

// Makes SIGINT and SIGTERM end a StopCondition rather than the process. StopCondition's constructor calls this too.
// system::StopSignal says what stands for them on Windows.
void catch_stop_signals();
// Makes SIGHUP count as SIGINT, unless it is ignored, as under nohup.
void catch_hangup();

// Says when a run is over: after its length, or on SIGINT or SIGTERM. A third signal kills a program that is stuck.
class StopCondition {
 public:
  explicit StopCondition(std::optional<Time> length);
  bool reached() const { return interrupted() || terminated() || out_of_time(); }
  static bool interrupted();
  static bool terminated();
  bool out_of_time() const { return length_ && elapsed() >= *length_; }
  Time elapsed() const { return now() - start_; }

 private:
  Time start_ = now();
  std::optional<Time> length_;
};

// A timer for periodic work, such as printing statistics.
class Interval {
 public:
  explicit Interval(Time period) : period_(period) {}
  // If a period has passed, restarts the timer and returns the time that has gone by.
  std::optional<Time> take_due();

 private:
  Time period_;
  Time last_ = now();
};

}  // namespace replicate::cli
