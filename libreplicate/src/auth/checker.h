// Decides whether a connect token lets its bearer in.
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

struct Identity {
  std::string user;    // 1 to 256 bytes of UTF-8, without control characters.
  std::string claims;  // A JSON object, exactly as it was signed.
};

class TokenChecker {
 public:
  // Fails with REP_INVALID for a bad key or a missing clock.
  static Error make(const rep_token_options& options, std::unique_ptr<TokenChecker>& checker);

  // Takes any bytes. Only success uses the token up and sets `identity`. An error is REP_BAD_TOKEN, and quotes nothing
  // from the token, so it is fit for the log and for the client.
  Error admit(std::string_view token, Identity& identity);
  // So that a change of keys does not bring used tokens back to life.
  void take_over_from(TokenChecker& earlier) { used_ = std::move(earlier.used_); }

 private:
  TokenChecker(const rep_token_options& options, std::vector<TokenPublicKey> keys);

  std::vector<TokenPublicKey> keys_;
  std::string audience_;
  std::int64_t (*unix_time_)(void*);
  void* user_;
  std::int64_t leeway_;
  UsedTokens used_;
};

}  // namespace replicate::impl
