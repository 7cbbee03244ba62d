// Reads and writes the Ed25519 keys of connect tokens, in the forms in which backends keep them: PEM, DER, JSON Web
// Keys, hex and base64. Public keys are read when a host is told to require tokens, and the secret key when a token is
// minted. Errors are REP_INVALID, and never quote a key.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace replicate::impl {

using TokenPublicKey = std::array<unsigned char, 32>;
// The secret key, from which Ed25519 derives the whole pair.
using TokenSeed = std::array<unsigned char, 32>;

Error read_token_public_keys(std::string_view text, std::vector<TokenPublicKey>& keys);
Error read_token_seed(std::string_view text, TokenSeed& seed);

std::string token_public_pem(const TokenPublicKey& key);
std::string token_secret_pem(const TokenSeed& seed);

}  // namespace replicate::impl
