// The entry point of replicate-client, a tool that joins any game to watch it or to load it with bots, plays
// recordings and compares dumps. It picks the command by the first argument.
#include <fmt/core.h>

#include "cli/command_line.h"
#include "client/compare.h"
#include "client/play.h"
#include "client/run.h"

namespace replicate::client {
namespace {

constexpr const char* kUsage = R"(Usage: replicate-client watch ADDR:PORT [OPTIONS]    join, and print what is sent
       replicate-client bots ADDR:PORT [OPTIONS]     join with clients that play at random
       replicate-client play FILE [OPTIONS]          print what a recording holds
       replicate-client compare HOST_DUMP CLIENT_DUMP

Works with any game, given its schema. Each command has its own --help.
Exit status: 0 for success, 1 for a failure, 2 for wrong usage.)";

int choose_command(cli::Arguments arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  if (name == "compare") return compare(arguments.subspan(1));
  if (name == "play") return play(arguments.subspan(1));
  if (name == "watch" || name == "bots") {
    const auto options = read_options(name == "bots" ? Command::Bots : Command::Watch, arguments.subspan(1));
    if (options) run(*options);
    return cli::kSuccess;
  }
  if (!name.empty() && !name.starts_with('-')) {
    throw cli::UsageError(fmt::format("unknown command '{}'; the commands are watch, bots, play and compare", name));
  }
  if (!name.empty() && !cli::CommandLine(kProgram, kUsage).parse(arguments)) return cli::kSuccess;
  throw cli::UsageError("a command is missing: watch, bots, play or compare");
}

}  // namespace
}  // namespace replicate::client

int main(int argc, char** argv) {
  return replicate::cli::run_program(replicate::client::kProgram, argc, argv, replicate::client::choose_command);
}
