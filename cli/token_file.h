// Connect tokens, as the programs' options give them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace replicate::cli {

// The values of --token and --token-file.
struct TokenSource {
  std::optional<std::string> token;
  std::optional<std::string> file;
};

// A token for each client, or an empty text for each if neither option was given. Throws if there are too few.
std::vector<std::string> read_tokens(const TokenSource& source, std::size_t clients);

}  // namespace replicate::cli
