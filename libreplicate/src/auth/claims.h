// Reads and writes the two JSON objects in a connect token: the header and the claims. TokenChecker reads them when a
// client joins, and minting writes the claims. Errors are REP_BAD_TOKEN, and quote nothing from either object.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/c/token.h>

#include "base/error.h"

namespace replicate::impl {

struct Claims {
  std::string user;
  std::optional<std::vector<std::string>> audiences;
  // Both times are in Unix seconds. They lie within the years 1970 to 5138, so sums with them cannot overflow.
  std::int64_t expires = 0;
  std::int64_t not_before = 0;
  std::optional<std::string> id;  // The `jti`.
};

Error check_token_header(std::string_view text);
Error read_claims(std::string_view text, Claims& claims);
// `id` becomes the `jti`, unless the extra claims have one.
Error write_claims(const rep_token_claims& claims, std::string_view id, std::string& text);

}  // namespace replicate::impl
