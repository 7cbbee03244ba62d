// The entry point of replicate-server. It picks a command by the first argument, and runs a game if there is none.
#include "server/commands/keygen.h"
#include "server/commands/serve.h"
#include "server/commands/token.h"
#include "server/options.h"

namespace replicate::server {
namespace {

int choose_command(cli::Arguments arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  if (name == "keygen") return keygen_command(arguments.subspan(1));
  if (name == "token") return token_command(arguments.subspan(1));
  return serve_command(arguments);
}

}  // namespace
}  // namespace replicate::server

int main(int argc, char** argv) {
  return replicate::cli::run_program(replicate::server::kProgram, argc, argv, replicate::server::choose_command);
}
