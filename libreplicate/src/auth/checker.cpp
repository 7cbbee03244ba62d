#include "auth/checker.h"

#include <algorithm>

#include <fmt/core.h>
#include <sodium.h>

#include "auth/claims.h"
#include "auth/text.h"
#include "base/sized.h"

namespace replicate::impl {
namespace {

constexpr std::int32_t kDefaultLeeway = 30;
constexpr std::uint32_t kDefaultRemembered = 250'000;
// A token that was pasted may be longer than the token itself, because of UTF-16 and wrapped lines.
constexpr std::size_t kLongestPasted = std::size_t{4} * REP_MAX_TOKEN_SIZE;
// The clock is clamped to this. It is far past any token's times, and far short of overflow.
constexpr std::int64_t kLatestClock = std::int64_t{1} << 60;

Error bad(std::string message) { return {REP_BAD_TOKEN, std::move(message)}; }
Error too_long() { return bad(fmt::format("the token is longer than {} bytes", +REP_MAX_TOKEN_SIZE)); }

struct Parts {
  std::string signed_text;
  std::string header;
  std::string payload;
  std::string signature;
};

Error split_token(std::string_view pasted, Parts& parts) {
  if (pasted.size() > kLongestPasted) return too_long();
  const std::vector<std::string> found = find_tokens(pasted);
  if (found.empty()) return bad("this server needs a connect token, and none was given");
  const std::string& token = found.front();
  if (token.size() > REP_MAX_TOKEN_SIZE) return too_long();
  if (std::ranges::count(token, '.') != 2)
    return bad("the token is not a JSON Web Token: three parts with dots between");
  if (found.size() > 1) return bad("the token is followed by other text");

  const std::size_t first = token.find('.');
  const std::size_t last = token.rfind('.');
  const auto header = from_base64url(token.substr(0, first));
  const auto payload = from_base64url(token.substr(first + 1, last - first - 1));
  const auto signature = from_base64url(token.substr(last + 1));
  if (!header || !payload || !signature) return bad("the token is cut short, or is not base64url without padding");
  parts = {token.substr(0, last), *header, *payload, *signature};
  return {};
}

Error verify(const Parts& parts, const std::vector<TokenPublicKey>& keys) {
  if (parts.signature.size() != crypto_sign_BYTES) return bad("the token's signature has the wrong length for Ed25519");
  const auto signed_by = [&](const TokenPublicKey& key) {
    return crypto_sign_verify_detached(unsigned_data(parts.signature), unsigned_data(parts.signed_text),
                                       parts.signed_text.size(), key.data()) == 0;
  };
  if (std::ranges::any_of(keys, signed_by)) return {};
  return bad("the token's signature is wrong: it was changed, or signed with a key that this server does not have");
}

Error check_audience(const Claims& claims, const std::string& ours) {
  if (!claims.audiences) {
    return ours.empty() ? Error{} : bad(fmt::format(R"(the token has no "aud"; this server's audience is "{}")", ours));
  }
  if (ours.empty()) return bad(R"(the token has an "aud", but this server has been given no audience)");
  if (std::ranges::count(*claims.audiences, ours) != 0) return {};
  return bad(fmt::format(R"(the token is for another audience; this server's is "{}")", ours));
}

// Identifies a token for the check of single use. A token without a `jti` is identified by its signed text and not by
// its signature, since one text can have more than one valid signature.
UsedTokens::Digest digest_of(const Claims& claims, const Parts& parts) {
  const std::string name = claims.id ? "i" + *claims.id : "t" + parts.signed_text;
  UsedTokens::Digest digest{};
  crypto_generichash(digest.data(), digest.size(), unsigned_data(name), name.size(), nullptr, 0);
  return digest;
}

}  // namespace

Error TokenChecker::make(const rep_token_options& options, std::unique_ptr<TokenChecker>& checker) {
  rep_token_options ours = read_sized(&options);
  default_to(ours.leeway_seconds, kDefaultLeeway);
  default_to(ours.max_remembered, kDefaultRemembered);
  if (ours.unix_time == nullptr) return {REP_INVALID, "checking tokens needs the time of day: set unix_time"};
  std::vector<TokenPublicKey> keys;
  if (Error error = read_token_public_keys({ours.public_key.data, ours.public_key.size}, keys)) return error;
  checker.reset(new TokenChecker(ours, std::move(keys)));
  return {};
}

TokenChecker::TokenChecker(const rep_token_options& options, std::vector<TokenPublicKey> keys)
    : keys_(std::move(keys)),
      audience_(std::string_view(options.audience.data, options.audience.size)),
      unix_time_(options.unix_time),
      user_(options.user),
      leeway_(std::max(options.leeway_seconds, 0)),
      used_(options.max_remembered) {}

Error TokenChecker::admit(std::string_view token, Identity& identity) {
  Parts parts;
  Claims claims;
  if (Error error = split_token(token, parts)) return error;
  if (Error error = check_token_header(parts.header)) return error;
  if (Error error = verify(parts, keys_)) return error;
  if (Error error = read_claims(parts.payload, claims)) return error;
  if (Error error = check_audience(claims, audience_)) return error;

  const std::int64_t now = std::clamp<std::int64_t>(unix_time_(user_), 0, kLatestClock);
  if (now >= claims.expires + leeway_) {
    return bad(fmt::format("the token expired {} s ago, by the server's clock", now - claims.expires));
  }
  if (now < claims.not_before - leeway_) {
    return bad(fmt::format("the token is not valid for another {} s, by the server's clock", claims.not_before - now));
  }

  used_.forget_through(now - leeway_);
  const UsedTokens::Result result = used_.use(digest_of(claims, parts), claims.expires);
  if (result == UsedTokens::Result::Used) return bad("the token has been used already; each join needs a new one");
  if (result == UsedTokens::Result::TooOldToTell) {
    return bad("the token is too old for the server to know whether it has been used; get a new one");
  }
  identity = {std::move(claims.user), std::move(parts.payload)};
  return {};
}

}  // namespace replicate::impl
