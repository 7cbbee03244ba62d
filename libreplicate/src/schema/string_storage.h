// The memory behind a rep_string. It is here because a schema holds the strings that are its fields' defaults.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <replicate/c/dynamic_string.h>

namespace replicate::impl {

// Its text never changes, so the states of an object can share it.
struct StringStorage : rep_string {
  // A schema's own strings are not counted, since any thread may use them. They are copied, and never shared or freed.
  static constexpr std::uint32_t kUncounted = 0;

  StringStorage(std::string_view given, std::uint32_t first_sharers)
      : rep_string(), text(given), sharers(first_sharers) {
    data = text.c_str();
    size = text.size();
  }
  StringStorage(const StringStorage&) = delete;
  StringStorage& operator=(const StringStorage&) = delete;
  ~StringStorage() = default;

  const std::string text;
  std::uint32_t sharers;
};

}  // namespace replicate::impl
