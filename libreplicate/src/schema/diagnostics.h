// What is wrong with a schema, collected so that its author sees everything in one run.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "base/error.h"

namespace replicate::impl {

struct Location {
  std::string file;  // Empty in a binary schema.
  std::uint32_t line = 0;
  std::string subject;     // "Player" or "Player.at".
  std::size_t column = 0;  // Orders the mistakes of a line, where it is known.

  auto operator<=>(const Location&) const = default;
};

class Diagnostics {
 public:
  static constexpr std::size_t kMostReported = 100;

  // The text says what is wrong, then a semicolon, then how to mend it. Repeats are dropped.
  template <class... Args>
  void add(const Location& location, fmt::format_string<Args...> text, Args&&... args) {
    if (!full()) add_text(location, fmt::format(text, std::forward<Args>(args)...));
  }

  bool empty() const { return found_.empty(); }
  // More have been found than are reported, so looking further is wasted.
  bool full() const { return full_; }
  // A line for each, in the form that editors know from compilers.
  Error error() const;

 private:
  void add_text(const Location& location, std::string text);

  std::set<std::pair<Location, std::string>> found_;
  bool full_ = false;
};

// The candidate that `word` is most likely a slip for, or nothing. Qualified candidates also match by their last part.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

// "did you mean `x`?" if a candidate is near, or else `otherwise`.
std::string suggest(std::string_view word, std::span<const std::string> candidates, std::string_view otherwise);

}  // namespace replicate::impl
