// Connect tokens, by which a host admits only the players that the game's backend has vouched for. They are JSON Web
// Tokens signed with Ed25519. The game passes its options to `Host::require_tokens`, and the host then checks each
// client's token as it joins. c/token.h gives the forms that keys may take, and the defaults.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/base.h>
#include <replicate/c/token.h>

namespace replicate {

// Seconds since 1970, by the system's clock.
inline std::int64_t unix_time_now() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Which tokens a host admits.
struct TokenOptions {
  // The backend's public key. While keys are being rotated, give several, one after another.
  std::string public_key{};
  // A token's `aud` must be this text, or a list that has it. If this is empty, a token must have no `aud`.
  std::string audience{};
  // Returns the seconds since 1970. The host calls it with `user`, which must last as long as the host.
  std::int64_t (*unix_time)(void* user) = [](void*) { return unix_time_now(); };
  void* user = nullptr;
  // By how much the backend's clock may differ from this one.
  std::chrono::duration<std::int32_t> leeway{30};
  // The most used tokens that the host remembers, so that they cannot be used again. 0 takes the default.
  std::uint32_t max_remembered = 0;

  // The result borrows this object's strings.
  rep_token_options to_c() const {
    auto options = detail::sized<rep_token_options>();
    options.public_key = detail::text(public_key);
    options.audience = detail::text(audience);
    options.unix_time = unix_time;
    options.user = user;
    options.leeway_seconds = leeway.count() > 0 ? leeway.count() : -1;
    options.max_remembered = max_remembered;
    return options;
  }
};

// A key pair for signing tokens, as PEM text.
struct TokenKeys {
  std::string secret_key;
  std::string public_key;
};

inline TokenKeys make_token_keys() {
  rep_token_keys keys{};
  rep_token_make_keys(&keys);
  return {keys.secret_key, keys.public_key};
}

struct TokenClaims {
  std::string user{};
  std::string audience{};
  std::int64_t expires = unix_time_now() + 300;  // Seconds since 1970.
  std::string extra{};                           // A JSON object of further claims, or empty.
};

// Signs a token, for tests and development. For a bad key or bad claims it fails with Code::Invalid, and leaves `token`
// as it was.
inline Error mint_token(std::string_view secret_key, const TokenClaims& claims, std::string& token) {
  auto given = detail::sized<rep_token_claims>();
  given.user = detail::text(claims.user);
  given.audience = detail::text(claims.audience);
  given.expires = claims.expires;
  given.extra = detail::text(claims.extra);
  std::vector<char> out(REP_MAX_TOKEN_SIZE + 1);
  Error error(rep_token_mint(detail::text(secret_key), &given, out.data()));
  if (!error) token = out.data();
  return error;
}

// Finds the tokens in text that was saved or pasted. It does not check them.
inline std::vector<std::string> split_tokens(std::string_view text) {
  std::vector<std::string> tokens;
  const auto add = [](void* list, rep_text token) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(detail::view(token));
  };
  rep_token_split(detail::text(text), add, &tokens);
  return tokens;
}

}  // namespace replicate
