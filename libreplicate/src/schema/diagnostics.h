// Collects the errors in a schema while it is loaded, so that its author sees all of them in one run.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "base/error.h"
#include "schema/location.h"

namespace replicate::impl {

class Diagnostics {
 public:
  static constexpr std::size_t kMostReported = 100;

  // By convention the text says what is wrong, then a semicolon, then how to mend it. Duplicates are dropped.
  template <class... Args>
  void add(const Location& location, fmt::format_string<Args...> text, Args&&... args) {
    if (!full()) add_text(location, fmt::format(text, std::forward<Args>(args)...));
  }

  bool empty() const { return found_.empty(); }
  // True once more errors have been found than will be reported, so that looking for more is wasted.
  bool full() const { return full_; }
  // Joins the errors into one message. Each has a line of its own, in the form that editors know from compilers.
  Error error() const;

 private:
  void add_text(const Location& location, std::string text);

  std::set<std::pair<Location, std::string>> found_;
  bool full_ = false;
};

// Returns the candidate that `word` is most likely a misspelling of, or an empty string if none is close. Qualified
// names are also compared without their namespaces.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

// Returns "did you mean `x`?" if a candidate is close, and `otherwise` if none is.
std::string suggest(std::string_view word, std::span<const std::string> candidates, std::string_view otherwise);

}  // namespace replicate::impl
