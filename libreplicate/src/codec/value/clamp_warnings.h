#pragma once

#include <cstdint>
#include <set>

#include "base/log.h"
#include "schema/model.h"

namespace replicate::impl {

// Counts the values of a game that did not fit its schema, and warns once for each field.
class ClampWarnings {
 public:
  explicit ClampWarnings(Log log) : log_(log) {}

  void note(const Variable& variable) {
    ++count_;
    if (!warned_.insert(&variable).second) return;
    log_.warn(variable.path +
              " held a value that its schema does not allow. One out of range or too long is clamped; NaN, or a number "
              "that is not in its enum, is not sent.");
  }
  // For a limit that the game has passed.
  void warn_once(const char* line) {
    if (warned_.insert(line).second) log_.warn(line);
  }
  std::uint64_t count() const { return count_; }

 private:
  Log log_;
  std::set<const void*> warned_;
  std::uint64_t count_ = 0;
};

}  // namespace replicate::impl
