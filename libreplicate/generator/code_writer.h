// Collects lines of code, and for C++ keeps track of the namespace that is open. The writers of the generated header
// and of TypeScript build on it.
#pragma once

#include <string>
#include <utility>

#include <fmt/core.h>

namespace replicate::generator {

class CodeWriter {
 protected:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...);
    text_ += '\n';
  }

  // Closes the namespace that is open and opens another, unless they are the same.
  void enter(const std::string& space) {
    if (space == space_) return;
    if (!space_.empty()) line("\n}}  // namespace {}", space_);
    if (!space.empty()) line("\nnamespace {} {{", space);
    space_ = space;
  }

  std::string text_;

 private:
  std::string space_;
};

}  // namespace replicate::generator
