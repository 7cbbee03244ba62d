// A rate-limited log for lines that anyone on the network can cause, so that they cannot fill a disk. Listening links
// and the host write to it when they turn a peer away.
#pragma once

#include <string>
#include <string_view>

#include "base/log.h"
#include "base/time.h"
#include "common/line_limit.h"

namespace replicate::impl {

// Writes at most `lines_per_period` lines in ten seconds, and drops the rest.
class RefusalLog {
 public:
  explicit RefusalLog(Log log, int lines_per_period = 5) : log_(log), limit_(lines_per_period) {}

  void warn(Time now, std::string line) {
    if (limit_.admit(now, line)) log_.warn(line);
  }
  void info(Time now, std::string line) {
    if (limit_.admit(now, line)) log_.info(line);
  }

  void refused(Time now, const std::string& address, std::string_view reason) {
    warn(now, "refused " + address + ": " + std::string(reason));
  }

 private:
  Log log_;
  common::LineLimit limit_;
};

}  // namespace replicate::impl
