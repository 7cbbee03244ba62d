#include "cli/token_file.h"

#include <algorithm>

#include <fmt/core.h>
#include <replicate/token.h>

#include "cli/process.h"
#include "cli/secret_file.h"

namespace replicate::cli {

std::vector<std::string> read_tokens(const TokenSource& source, std::size_t clients) {
  if (source.token && source.file) throw UsageError("--token and --token-file cannot be used together");
  if (!source.token && !source.file) return std::vector<std::string>(clients);
  std::vector<std::string> tokens =
      split_tokens(source.token ? *source.token : read_secret_file("--token-file", *source.file));
  const std::string name = source.file.value_or("--token");
  if (tokens.empty()) throw UsageError(name + " is empty");
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto is_ascii = [](char c) { return c > ' ' && c <= '~'; };
    if (std::ranges::count(tokens[i], '.') == 2 && std::ranges::all_of(tokens[i], is_ascii)) continue;
    throw UsageError(fmt::format("{} is not a JSON Web Token: three parts of base64url with dots between",
                                 tokens.size() == 1 ? name : fmt::format("token {} of {}", i + 1, name)));
  }
  if (tokens.size() < clients) {
    throw UsageError(fmt::format("a token is good for one join, so {} bots need a --token-file of {}; {} has {}",
                                 clients, clients, name, tokens.size()));
  }
  tokens.resize(clients);
  return tokens;
}

}  // namespace replicate::cli
