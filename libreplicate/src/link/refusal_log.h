// A rate-limited log for lines that anyone on the network can cause, so that they cannot fill a disk. Listening links
// and the host write to it when they turn a peer away.
#pragma once

#include <string>
#include <string_view>

#include "base/log.h"
#include "base/time.h"

namespace replicate::impl {

// Writes at most `lines_per_period` lines in ten seconds, and drops the rest.
class RefusalLog {
 public:
  explicit RefusalLog(Log log, int lines_per_period = 5) : log_(log), lines_per_period_(lines_per_period) {}

  void warn(Time now, std::string line) {
    if (admit(now, line)) log_.warn(line);
  }
  void info(Time now, std::string line) {
    if (admit(now, line)) log_.info(line);
  }

  void refused(Time now, const std::string& address, std::string_view reason) {
    warn(now, "refused " + address + ": " + std::string(reason));
  }

 private:
  static constexpr Time kPeriod = 10 * kSecond;

  bool admit(Time now, std::string& line) {
    if (lines_ == 0 || now - since_ >= kPeriod) {
      since_ = now;
      lines_ = 0;
    }
    if (lines_ == lines_per_period_) return false;
    if (++lines_ == lines_per_period_) line += " (no more of these are logged for a few seconds)";
    return true;
  }

  Log log_;
  int lines_per_period_;
  Time since_ = 0;
  int lines_ = 0;
};

}  // namespace replicate::impl
