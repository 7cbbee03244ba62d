// Decides whether a connect token lets its bearer in. A host that requires tokens calls it while it receives, for each
// client that asks to join.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/c/token.h>

#include "auth/keys.h"
#include "auth/used_tokens.h"
#include "base/error.h"

namespace replicate::impl {

// Who a valid token says that its bearer is.
struct Identity {
  std::string user;    // 1 to 256 bytes of UTF-8, without control characters.
  std::string claims;  // A JSON object, exactly as it was signed.
};

class TokenChecker {
 public:
  // Fails with REP_INVALID for a bad key or a missing clock.
  static Error make(const rep_token_options& options, std::unique_ptr<TokenChecker>& checker);

  // Checks the token's form, signature, audience and times, and that it has not been used. `token` may be any bytes.
  // Only success uses the token up and sets `identity`. An error is REP_BAD_TOKEN. It quotes nothing from the token, so
  // it is safe to log and to send to the client.
  Error admit(std::string_view token, Identity& identity);
  // Takes over the record of used tokens, so that a change of keys does not make those valid again.
  void take_over_from(TokenChecker& earlier) { used_ = std::move(earlier.used_); }

 private:
  TokenChecker(const rep_token_options& options, std::vector<TokenPublicKey> keys);

  std::vector<TokenPublicKey> keys_;
  std::string audience_;
  std::int64_t (*unix_time_)(void*);
  void* user_;
  std::int64_t leeway_;  // How many seconds the backend's clock may differ from ours.
  UsedTokens used_;
};

}  // namespace replicate::impl
