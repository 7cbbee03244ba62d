// Warns a game, once for each cause, of the mistakes that the library works round: a value that its schema does not
// allow, or a call that can have no effect. Whatever quantises an object, a message or an input reports to it, and it
// counts those values.
#pragma once

#include <cstdint>
#include <set>

#include "base/log.h"
#include "schema/model.h"

namespace replicate::impl {

class MisuseWarnings {
 public:
  explicit MisuseWarnings(Log log) : log_(log) {}

  void note(const Variable& variable) {
    ++count_;
    if (!warned_.insert(&variable).second) return;
    log_.warn(variable.path +
              " held a value that its schema does not allow. One out of range or too long is clamped; NaN, or a number "
              "that is not in its enum, is not sent.");
  }
  // Warns of a limit that the game has passed. Lines are told apart by their addresses, so pass a string literal.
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
