// The parts of the `text` fuzz target that read connect tokens and keys.
#include <array>

#include <replicate/encryption.h>
#include <replicate/token.h>
#include <sodium.h>

#include "auth/checker.h"
#include "auth/text.h"
#include "fuzz/seeded_random.h"
#include "fuzz/target.h"
#include "fuzz/text_target.h"
#include "fuzz/validity.h"

namespace fuzz {
namespace {

namespace impl = replicate::impl;

struct Signer {
  Signer() {
    const SeededRandom random(1);
    crypto_sign_keypair(public_key.data(), secret_key.data());
    crypto_sign_ed25519_sk_to_seed(seed.data(), secret_key.data());
  }

  impl::TokenPublicKey public_key{};
  impl::TokenSeed seed{};
  std::array<unsigned char, crypto_sign_SECRETKEYBYTES> secret_key{};
};

const Signer& signer() {
  static const Signer made;
  return made;
}

std::string sign(std::string_view text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  const std::string token =
      impl::to_base64url(text.substr(0, end)) + "." + impl::to_base64url(text.substr(std::min(end + 1, text.size())));
  std::array<unsigned char, crypto_sign_BYTES> signature{};
  crypto_sign_detached(signature.data(), nullptr, impl::unsigned_data(token), token.size(), signer().secret_key.data());
  return token + "." + impl::to_base64url(impl::as_chars(signature));
}

// Returns the token's claims if it is admitted.
std::optional<std::string> admit(std::string_view token) {
  const rep::TokenOptions options{.public_key = impl::token_public_pem(signer().public_key),
                                  .audience = "arena",
                                  .unix_time = [](void*) { return std::int64_t{1'700'000'000}; }};
  std::unique_ptr<impl::TokenChecker> checker;
  require(!impl::TokenChecker::make(options.to_c(), checker), "our own key is refused");
  impl::Identity identity;
  if (const impl::Error error = checker->admit(token, identity)) {
    check_printable(error.message, "a complaint about a token");
    require(error.code == REP_BAD_TOKEN && identity.user.empty(), "a refusal is of the wrong kind");
    return std::nullopt;
  }
  require(!identity.user.empty() && identity.user.size() <= 256, "a user's name is empty or too long");
  check_printable(identity.user, "a user's name");
  check_utf8(identity.claims, "claims");
  std::string claims = identity.claims;
  require(checker->admit(token, identity).code == REP_BAD_TOKEN, "a token was admitted twice");
  return claims;
}

constexpr std::string_view kLeastToken = R"({"alg":"EdDSA"})"
                                         "\n"
                                         R"({"sub":"ann","aud":"arena","exp":1700000100})";

std::vector<std::string> signed_token_seeds() {
  return {
      std::string(kLeastToken),
      R"({"alg":"EdDSA","typ":"JWT","kid":"1"})"
      "\n"
      R"({"sub":"Zo\u00eb","aud":["x","arena"],"exp":1.8e9,"nbf":5,"iat":5,"jti":"j","own":{"a":[null,true,-0.5]}})"};
}

void read_signed_token(std::string_view text) {
  const std::optional<std::string> claims = admit(sign(text));
  require(!claims || text.ends_with(*claims), "the claims are not those that were signed");
}

std::string as_utf16(std::string_view text) {
  std::string wide = "\xff\xfe";
  for (const char letter : text) wide.append({letter, '\0'});
  return wide;
}

std::vector<std::string> token_seeds() {
  const std::string token = sign(kLeastToken);
  require(admit(token).has_value(), "a good token is refused");
  return {token, as_utf16(token), "# a\n\"Bearer " + token.substr(0, 64) + "\r\n" + token.substr(64) + "\""};
}

void read_token(std::string_view text) {
  const std::optional<std::string> claims = admit(text);
  require(!claims || kLeastToken.ends_with(*claims), "a forged token was admitted");
}

template <class Key>
void check_server_key(std::string_view text) {
  Key key{};
  const rep::Error error = rep::parse_key(text, key);
  check_printable(error.message(), "a complaint about a key");
  require(!error || rep::key_text(key) == rep::key_text(Key{}), "a key was changed by text that was refused");
}

void read_keys(std::string_view text) {
  std::vector<impl::TokenPublicKey> keys;
  const impl::Error error = impl::read_token_public_keys(text, keys);
  check_printable(error.message, "a complaint about a key");
  require(error || (!keys.empty() && keys.size() <= REP_MAX_TOKEN_KEYS), "there are no keys, or too many");
  impl::TokenSeed seed{};
  check_printable(impl::read_token_seed(text, seed).message, "a complaint about a key");
  check_server_key<rep::SecretKey>(text);
  check_server_key<rep::PublicKey>(text);
}

std::vector<std::string> key_seeds() {
  const std::string pem = impl::token_public_pem(signer().public_key);
  const std::string bare = impl::to_base64url(impl::as_chars(signer().public_key));
  const std::string jwk = R"({"kty":"OKP","crv":"Ed25519","use":"sig","x":")" + bare + "\"";
  return {pem + pem,
          rep::key_text(rep::SecretKey{{7}}),
          as_utf16("# a\n" + rep::key_text(rep::PublicKey{{7}})),
          as_utf16(pem),
          impl::token_secret_pem(signer().seed),
          bare,
          std::string(64, '5'),
          jwk + R"(,"d":")" + impl::to_base64url(impl::as_chars(signer().seed)) + "\"}",
          R"({"keys":[{"kty":"RSA"},)" + jwk + "}]}"};
}

}  // namespace

Parser token_parser() { return {read_token, token_seeds}; }
Parser signed_token_parser() { return {read_signed_token, signed_token_seeds}; }
Parser key_parser() { return {read_keys, key_seeds}; }

}  // namespace fuzz
