// Reports the failures that cannot be caught as exceptions: the library's fatal errors, and std::terminate. The server
// installs these handlers at start-up, so that the log says why the process ended.
#pragma once

#include <exception>
#include <string>

namespace replicate::server {

// Makes the library's fatal hook write to the log before the process aborts.
void log_fatal_errors();

// From now on, an uncaught std::bad_alloc ends the process with status 1 and a line that says so. Call it once.
void report_lack_of_memory();

// Guards a call into a module that has no way to report a failure. While this object lives, a fatal error or
// std::terminate ends the process with status 1, and with a line that begins with `what`.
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
