// Reads Ed25519 keys from JSON Web Keys. keys.cpp calls it when the text of a key has JSON in it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace replicate::impl {

// A key's 32 bytes, and whether its format marked it as public or secret. Bare hex or base64 is unmarked.
struct FoundKey {
  enum class Kind { Public, Secret, Unmarked };
  Kind kind;
  std::string bytes;
};

// Reads the JSON Web Key or key set that starts `text`, and moves `text` past it. A set's keys for other algorithms are
// passed over, since a backend publishes all of its keys together.
Error take_jwk(std::string_view& text, std::vector<FoundKey>& keys);

}  // namespace replicate::impl
