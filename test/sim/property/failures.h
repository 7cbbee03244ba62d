#pragma once

#include <string>
#include <utility>

#include <fmt/core.h>

namespace property {

// Keeps the first broken promise of a match; later ones tend to follow from it.
class Failures {
 public:
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    if (first_.empty()) first_ = fmt::format(format, std::forward<Args>(args)...);
  }

  bool any() const { return !first_.empty(); }
  const std::string& first() const { return first_; }

 private:
  std::string first_;
};

}  // namespace property
