// Passes the library's log lines to the callback that the game supplied, at once and on the calling thread. Without a
// callback, the lines are dropped.
#pragma once

#include <string>

#include <replicate/c/base.h>

namespace replicate::impl {

class Log {
 public:
  Log() = default;
  explicit Log(rep_log sink) : sink_(sink) {}

  rep_log sink() const { return sink_; }

  void info(const std::string& line) const { write(REP_LOG_INFO, line); }
  void warn(const std::string& line) const { write(REP_LOG_WARNING, line); }
  void write(rep_log_level level, const std::string& line) const {
    if (sink_.write != nullptr) sink_.write(sink_.user, level, line.c_str());
  }

 private:
  rep_log sink_{};
};

}  // namespace replicate::impl
