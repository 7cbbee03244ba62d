#include "server/commands/token.h"

#include <cstdio>
#include <filesystem>
#include <stdexcept>

#include <fmt/core.h>
#include <replicate/token.h>

#include "cli/command_line.h"
#include "cli/log.h"
#include "cli/path.h"
#include "cli/private_file.h"
#include "cli/secret_file.h"
#include "server/options.h"

namespace replicate::server {
namespace {

constexpr const char* kUsage = R"(Usage: replicate-server token --make-keys FILE
       replicate-server token --signing-key FILE [OPTIONS]

Makes a signing key pair, or prints connect tokens, one a line. It is for development: a real
game's backend mints its tokens.)";

constexpr std::uint64_t kDefaultSeconds = 300;
constexpr std::uint64_t kMostSeconds = 1'000'000'000;
constexpr std::uint64_t kMostTokens = 1'000'000;

struct Request {
  std::optional<std::string> key;
  std::optional<std::string> user;
  std::optional<std::string> audience;
  std::optional<std::string> claims;
  std::optional<std::uint64_t> seconds;
  std::optional<std::uint64_t> count;
};

void make_keys(const std::string& path) {
  const TokenKeys keys = make_token_keys();
  const std::string public_path = path + ".pub";
  cli::create_key_file(path, keys.secret_key, cli::Readers::Owner);
  try {
    cli::create_key_file(public_path, keys.public_key, cli::Readers::Everyone);
  } catch (const std::exception&) {
    std::filesystem::remove(cli::path_of(path));
    throw;
  }
  cli::write_line(fmt::format("wrote {} for --signing-key, and {} for the server's --token-key", path, public_path));
}

void print_tokens(const std::string& key, const Request& request) {
  const std::string user = request.user.value_or("player");
  TokenClaims claims{.user = user,
                     .audience = request.audience.value_or(""),
                     .expires = unix_time_now() + static_cast<std::int64_t>(request.seconds.value_or(kDefaultSeconds)),
                     .extra = request.claims.value_or("")};
  for (std::uint64_t i = 1; i <= request.count.value_or(1); ++i) {
    if (request.count) claims.user = fmt::format("{}-{}", user, i);
    std::string token;
    if (const Error error = mint_token(key, claims, token)) throw std::runtime_error(error.message());
    fmt::print("{}\n", token);
  }
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
}

}  // namespace

int token_command(cli::Arguments arguments) {
  std::optional<std::string> new_keys;
  Request request;
  cli::CommandLine line(kProgram, kUsage);
  line.text({"make-keys", "FILE", "write a secret key to FILE and its public key to FILE.pub"}, new_keys);
  line.text({"signing-key", "FILE", "the secret Ed25519 key"}, request.key);
  line.text({"user", "ID", "who the bearer is (default: player)"}, request.user);
  line.text({"audience", "TEXT", "the server's --token-audience, if it has one"}, request.audience);
  line.count({"seconds", "N", fmt::format("time to join in (default: {})", kDefaultSeconds)}, request.seconds, 1,
             kMostSeconds);
  line.text({"claims", "JSON", "an object of further claims, for the game"}, request.claims);
  line.count({"count", "N", "print this many, for the users ID-1 to ID-N"}, request.count, 1, kMostTokens);
  if (!line.parse(arguments)) return cli::kSuccess;

  if (new_keys) {
    if (request.key || request.user || request.audience || request.claims || request.seconds || request.count) {
      throw cli::UsageError("--make-keys takes no other options");
    }
    make_keys(*new_keys);
  } else if (request.key) {
    print_tokens(cli::read_secret_file("--signing-key", *request.key), request);
  } else {
    throw cli::UsageError("token needs --signing-key FILE; --make-keys FILE makes one");
  }
  return cli::kSuccess;
}

}  // namespace replicate::server
