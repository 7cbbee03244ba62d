#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace replicate::impl {

// A key's 32 bytes, and what the form that it came in says of them.
struct FoundKey {
  enum class Kind { Public, Secret, Unmarked };
  Kind kind;
  std::string bytes;
};

// Reads the JSON Web Key or key set that starts `text`, and moves `text` past it. A set's keys for other algorithms are
// passed over, since a backend publishes all of its keys together.
Error take_jwk(std::string_view& text, std::vector<FoundKey>& keys);

}  // namespace replicate::impl
