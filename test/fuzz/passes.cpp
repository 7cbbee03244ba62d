#include "fuzz/passes.h"

#include <replicate/packet.h>

#include "fuzz/dice.h"
#include "fuzz/target.h"

namespace fuzz {

const Passes& passes() {
  static const Passes made = [] {
    constexpr std::int64_t kNow = 1'700'000'000;
    const Dice dice(3);
    const replicate::TokenKeys keys = replicate::make_token_keys();
    Passes all{{.public_key = keys.public_key, .audience = "arena", .unix_time = [](void*) { return kNow; }}, {}};
    for (std::size_t i = 0; i < all.tokens.size(); ++i) {
      const std::string extra = R"({"motto":")" + std::string(i * replicate::kMaxPacketSize, 'm') + R"("})";
      const replicate::Error error = replicate::mint_token(
          keys.secret_key, {std::string(Passes::kUsers[i]), "arena", kNow + 100, extra}, all.tokens[i]);
      require(!error, "a token cannot be minted", error.message());
    }
    return all;
  }();
  return made;
}

}  // namespace fuzz
