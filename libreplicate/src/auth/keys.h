// Ed25519 keys, in the forms in which backends keep them. Errors are REP_INVALID, and never quote a key.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace replicate::impl {

using TokenPublicKey = std::array<unsigned char, 32>;
using TokenSeed = std::array<unsigned char, 32>;

Error read_token_public_keys(std::string_view text, std::vector<TokenPublicKey>& keys);
Error read_token_seed(std::string_view text, TokenSeed& seed);

std::string token_public_pem(const TokenPublicKey& key);
std::string token_secret_pem(const TokenSeed& seed);

}  // namespace replicate::impl
