// Failures that cannot be thrown: the library's fatal hook, and std::terminate.
#pragma once

#include <exception>
#include <string>

namespace replicate::server {

// Has the fatal hook write to the log before the process aborts.
void log_fatal_errors();

// From now on, an uncaught std::bad_alloc ends the process with status 1 and a line that says so. Call it once.
void report_lack_of_memory();

// For the calls into a module that have no way to report a failure. While this lasts, either kind of failure ends the
// process with status 1 and a line that begins with `what`.
class ExitOnFatal {
 public:
  explicit ExitOnFatal(std::string what);
  ExitOnFatal(const ExitOnFatal&) = delete;
  ExitOnFatal& operator=(const ExitOnFatal&) = delete;
  ~ExitOnFatal();

 private:
  std::terminate_handler earlier_;
};

}  // namespace replicate::server
