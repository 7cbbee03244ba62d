// The only connect tokens that are ever signed for the fuzzed host. If it admits a client with any other, that is a
// finding.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <replicate/token.h>

namespace fuzz {

struct SignedTokens {
  static constexpr std::array<std::string_view, 2> kUsers{"ann", "bob"};

  replicate::TokenOptions options;
  // One token for each of kUsers. The second is longer than a packet.
  std::array<std::string, kUsers.size()> tokens;
};

// The first call uses a SeededRandom of its own, and leaves none active.
const SignedTokens& signed_tokens();

}  // namespace fuzz
