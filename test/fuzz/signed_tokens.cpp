#include "fuzz/signed_tokens.h"

#include <replicate/packet.h>

#include "fuzz/seeded_random.h"
#include "fuzz/target.h"

namespace fuzz {

const SignedTokens& signed_tokens() {
  static const SignedTokens made = [] {
    constexpr std::int64_t kNow = 1'700'000'000;
    const SeededRandom random(3);
    const replicate::TokenKeys keys = replicate::make_token_keys();
    SignedTokens all{{.public_key = keys.public_key, .audience = "arena", .unix_time = [](void*) { return kNow; }}, {}};
    for (std::size_t i = 0; i < all.tokens.size(); ++i) {
      const std::string extra = R"({"motto":")" + std::string(i * replicate::kMaxPacketSize, 'm') + R"("})";
      const replicate::Error error = replicate::mint_token(
          keys.secret_key, {std::string(SignedTokens::kUsers[i]), "arena", kNow + 100, extra}, all.tokens[i]);
      require(!error, "a token cannot be minted", error.message());
    }
    return all;
  }();
  return made;
}

}  // namespace fuzz
