#include "options.h"

#include "cli/command_line.h"
#include "cli/key_file.h"

namespace arena {
namespace {

namespace cli = rep::cli;
using namespace std::chrono_literals;

constexpr const char* kUsage = R"(Usage: arena [OPTIONS]                   play against bots
       arena --join ADDR:PORT [OPTIONS]  join a replicate-server that runs arena_game

Cars, a ball and crates. W, A, S and D or the arrows drive and walk, E gets out of a car or
into the nearest one, and Escape quits.
Exit status: 0 for success, 1 for a failure, 2 for wrong usage.)";

}  // namespace

std::optional<Options> read_options(cli::Arguments arguments) {
  Options options;
  cli::KeyOptions keys;
  std::optional<std::uint64_t> bots;
  std::optional<std::uint64_t> crates;
  std::optional<rep::Time> latency;
  std::optional<rep::Time> jitter;

  cli::CommandLine line(kProgram, kUsage);
  line.text({"join", "ADDR:PORT", "join the game there"}, options.join);
  line.text({"server-key", "KEY", "join only the host with this public key; or a file that holds it"}, keys.server_key);
  line.flag("plain", "do not encrypt; the server must ask for the same", keys.plain);
  line.count({"bots", "N", "bring this many bots (default: 2, or none with --join)"}, bots, 0, kMostPlayers - 1);
  line.count({"crates", "N", "how many crates there are (default: 6)"}, crates, 0, kMostCrates);
  line.duration({"latency", "MS", "add this to the round trip"}, latency, 1ms, 1s);
  line.duration({"jitter", "MS", "delay each packet by up to this much more"}, jitter, 1ms, 1s);
  line.number({"loss", "P", "lose this share of packets each way, 0 to 1"}, options.link.loss, 0, 1);
  line.flag("headless", "open no window, and let a bot drive", options.headless);
  line.flag("log-corrections", "say what the host corrects, and how", options.log_corrections);
  line.duration({"seconds", "N", "leave after this long"}, options.length, 1s, cli::kLongestRun);
  line.text({"screenshot", "FILE.bmp", "save the last frame"}, options.screenshot);
  if (!line.parse(arguments)) return std::nullopt;

  if (crates && options.join) throw cli::UsageError("with --join, it is the server that takes --crates");
  if ((keys.server_key || keys.plain) && !options.join) throw cli::UsageError("--server-key and --plain need --join");
  if (options.screenshot && options.headless) throw cli::UsageError("--screenshot needs a window");
  options.encryption = cli::read_keys(keys);
  options.bots = bots.value_or(options.join ? 0 : 2);
  options.crates = crates.value_or(kUsualCrates);
  options.link.latency = latency.value_or(0s) / 2;
  options.link.jitter = jitter.value_or(0s);
  return options;
}

}  // namespace arena
