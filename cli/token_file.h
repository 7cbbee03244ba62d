// Reads the connect tokens that --token or --token-file gives, before a program's clients connect.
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

// Returns a token for each client, or an empty string for each if neither option was given. Throws if there are too
// few.
std::vector<std::string> read_tokens(const TokenSource& source, std::size_t clients);

}  // namespace replicate::cli
