#include "server/commands/keygen.h"

#include <fmt/core.h>
#include <replicate/encryption.h>

#include "cli/command_line.h"
#include "cli/private_file.h"
#include "server/options.h"

namespace replicate::server {
namespace {

constexpr const char* kUsage = R"(Usage: replicate-server keygen FILE

Writes a new secret key, for --key, to a file that only you can read. It never replaces a file.
Prints the public key, for the clients' --server-key.)";

}  // namespace

int keygen_command(cli::Arguments arguments) {
  std::string path;
  cli::CommandLine line(kProgram, kUsage);
  line.operand("the FILE for the key", path);
  if (!line.parse(arguments)) return cli::kSuccess;

  const SecretKey key = generate_key();
  const std::string public_text = key_text(public_key(key));
  cli::create_key_file(path,
                       fmt::format("# The secret key of a Replicate server. Give clients only its public key:\n"
                                   "# {}\n{}\n",
                                   public_text, key_text(key)),
                       cli::Readers::Owner);
  fmt::print("{}\n", public_text);
  return cli::kSuccess;
}

}  // namespace replicate::server
