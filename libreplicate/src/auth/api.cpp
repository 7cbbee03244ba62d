// The C functions that make signing keys and mint connect tokens. Backends and tools call them, outside any tick. A
// token is a JSON Web Token that is signed with Ed25519.
#include <cstring>

#include <fmt/core.h>
#include <replicate/c/token.h>
#include <sodium.h>

#include "auth/claims.h"
#include "auth/keys.h"
#include "auth/text.h"
#include "base/sized.h"
#include "link/random.h"

namespace replicate::impl {
namespace {

struct KeyPair {
  explicit KeyPair(const TokenSeed& seed) { crypto_sign_seed_keypair(public_key.data(), secret.data(), seed.data()); }

  TokenPublicKey public_key{};
  std::array<unsigned char, crypto_sign_SECRETKEYBYTES> secret{};
};

void copy_terminated(const std::string& text, char* out) { std::memcpy(out, text.c_str(), text.size() + 1); }

Error mint(std::string_view secret_key, const rep_token_claims& claims, char* out) {
  TokenSeed seed{};
  if (Error error = read_token_seed(secret_key, seed)) return error;
  std::array<std::uint8_t, 16> id{};
  fill_random(id);
  std::string payload;
  if (Error error = write_claims(claims, to_base64url(as_chars(id)), payload)) return {REP_INVALID, error.message};

  std::string token = to_base64url(R"({"alg":"EdDSA","typ":"JWT"})") + "." + to_base64url(payload);
  std::array<unsigned char, crypto_sign_BYTES> signature{};
  crypto_sign_detached(signature.data(), nullptr, unsigned_data(token), token.size(), KeyPair(seed).secret.data());
  token.append(".").append(to_base64url(as_chars(signature)));
  if (token.size() > REP_MAX_TOKEN_SIZE) {
    return {REP_INVALID,
            fmt::format("the token would be {} bytes, and the most is {}", token.size(), +REP_MAX_TOKEN_SIZE)};
  }
  copy_terminated(token, out);
  return {};
}

}  // namespace
}  // namespace replicate::impl

namespace impl = replicate::impl;

void rep_token_make_keys(rep_token_keys* keys) noexcept {
  impl::TokenSeed seed{};
  impl::fill_random(seed);
  impl::copy_terminated(impl::token_secret_pem(seed), keys->secret_key);
  impl::copy_terminated(impl::token_public_pem(impl::KeyPair(seed).public_key), keys->public_key);
}

rep_error* rep_token_mint(rep_text secret_key, const rep_token_claims* claims, char* out) noexcept {
  return impl::release(impl::mint({secret_key.data, secret_key.size}, impl::read_sized(claims), out));
}
