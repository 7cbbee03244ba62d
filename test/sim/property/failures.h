// Where the checks of a random match report a broken promise. Only the first is kept, because later ones tend to follow
// from it.
#pragma once

#include <string>
#include <utility>

#include <fmt/core.h>

namespace property {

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
