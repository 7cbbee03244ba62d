#include "cli/key_file.h"

#include <filesystem>
#include <stdexcept>
#include <system_error>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/path.h"
#include "cli/private_file.h"
#include "cli/process.h"
#include "cli/secret_file.h"

namespace replicate::cli {
namespace {

// Whether an option's value is a key rather than a path. It may be a secret, so no message may repeat it.
bool looks_like_key(const std::string& value) {
  std::error_code ignored;
  if (std::filesystem::exists(path_of(value), ignored)) return false;
  const bool only_digits = value.size() >= 32 && value.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
  return only_digits || (value.find("25519-") != std::string::npos && value.find(':') != std::string::npos);
}

template <class Key>
Key read_key_file(std::string_view option, const std::string& path) {
  Key key{};
  if (const Error error = parse_key(read_secret_file(option, path), key)) {
    throw std::runtime_error(fmt::format("cannot use the key file {}: {}", path, error.message()));
  }
  return key;
}

SecretKey read_secret(const std::string& value) {
  if (looks_like_key(value)) throw UsageError("--key takes the path of a file made by keygen, not a key itself");
  const auto key = read_key_file<SecretKey>("--key", value);
  if (const std::optional<std::string> command = command_to_make_private(value)) {
    log(fmt::format("every user of this machine can read the secret key in {}; use {}", value, *command),
        REP_LOG_WARNING);
  }
  return key;
}

PublicKey read_public(const std::string& value) {
  if (!looks_like_key(value)) return read_key_file<PublicKey>("--server-key", value);
  PublicKey key{};
  if (const Error error = parse_key(value, key)) throw UsageError("--server-key: " + error.message());
  return key;
}

}  // namespace

Encryption read_keys(const KeyOptions& options) {
  if (options.plain && (options.key || options.server_key)) {
    throw UsageError(fmt::format("--plain and --{} cannot be used together", options.key ? "key" : "server-key"));
  }
  Encryption encryption{.plain = options.plain};
  if (options.key) encryption.key = read_secret(*options.key);
  if (options.server_key) encryption.server_key = read_public(*options.server_key);
  return encryption;
}

}  // namespace replicate::cli
