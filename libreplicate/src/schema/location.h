// Where something is declared in a schema's files. Errors name it.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace replicate::impl {

struct Location {
  std::string file;  // Empty in a binary schema.
  std::uint32_t line = 0;
  std::string subject;     // The declaration at fault, such as "Player" or "Player.at".
  std::size_t column = 0;  // 0 if unknown. It serves only to sort the errors of one line.

  auto operator<=>(const Location&) const = default;
};

}  // namespace replicate::impl
