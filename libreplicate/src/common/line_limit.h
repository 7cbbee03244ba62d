// Limits the log lines that anyone on the network can cause, so that they cannot fill a disk.
#pragma once

#include <string>

#include <replicate/c/base.h>

namespace replicate::common {

// Admits at most `lines_per_period` lines in ten seconds.
class LineLimit {
 public:
  explicit LineLimit(int lines_per_period = 5) : lines_per_period_(lines_per_period) {}

  // Returns whether to write the line. The last line of a period gains a note that says so.
  bool admit(rep_time now, std::string& line) {
    if (lines_ == 0 || now - since_ >= kPeriod) {
      since_ = now;
      lines_ = 0;
    }
    if (lines_ == lines_per_period_) return false;
    if (++lines_ == lines_per_period_) line += " (no more of these are logged for a few seconds)";
    return true;
  }

 private:
  static constexpr rep_time kPeriod = 10'000'000'000;

  int lines_per_period_;
  rep_time since_ = 0;
  int lines_ = 0;
};

}  // namespace replicate::common
