// The only tokens that were ever signed for the arena.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <replicate/token.h>

namespace fuzz {

struct SignedTokens {
  static constexpr std::array<std::string_view, 2> kUsers{"ann", "bob"};

  replicate::TokenOptions options;
  // By user. The second is longer than a packet.
  std::array<std::string, kUsers.size()> tokens;
};

// The first call uses dice of its own, and leaves none in hand.
const SignedTokens& signed_tokens();

}  // namespace fuzz
