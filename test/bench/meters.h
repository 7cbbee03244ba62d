// Measures the time and memory that the benchmarks report.
#pragma once

namespace bench {

enum class Cpu { Thread, Process };

// Adds up the time between each start and its stop.
class Stopwatch {
 public:
  explicit Stopwatch(Cpu cpu = Cpu::Thread) : cpu_(cpu) {}

  void start();
  void stop();
  void reset() { cpu_ms_ = wall_ms_ = 0; }

  double cpu_ms() const { return cpu_ms_; }
  double wall_ms() const { return wall_ms_; }

 private:
  Cpu cpu_;
  double cpu_ms_ = 0;
  double wall_ms_ = 0;
};

// The most memory that this process has had resident.
double peak_megabytes();

}  // namespace bench
