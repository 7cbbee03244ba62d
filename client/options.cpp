#include "client/options.h"

#include <limits>

#include "cli/command_line.h"
#include "cli/key_file.h"
#include "cli/token_file.h"

namespace replicate::client {
namespace {

using namespace std::chrono_literals;

constexpr const char* kWatchUsage = R"(Usage: replicate-client watch ADDR:PORT [OPTIONS]

Joins as an ordinary client and prints what it is sent, until the server closes.
The address is for UDP, unless it has webtransport://, wss:// or ws:// in front.)";

constexpr const char* kBotsUsage = R"(Usage: replicate-client bots ADDR:PORT [OPTIONS]

Joins with clients that send valid random inputs, requests and commands, until the server closes.
The address is for UDP, unless it has webtransport://, wss:// or ws:// in front.
Live figures go to standard error.)";

// Each bot has a socket, and so a port, of its own.
constexpr std::uint64_t kMostBots = 20'000;

}  // namespace

std::optional<Options> read_options(Command command, cli::Arguments arguments) {
  Options options;
  options.command = command;
  const bool bots = command == Command::Bots;
  std::optional<std::uint64_t> count;
  std::optional<std::uint64_t> seed;
  cli::TokenSource tokens;
  std::optional<Time> latency;
  std::optional<Time> jitter;
  cli::KeyOptions keys;
  cli::WebOptions web;

  cli::CommandLine line(kProgram, bots ? kBotsUsage : kWatchUsage);
  line.operand("the server's ADDR:PORT", options.address);
  line.texts({"schema", "GAME.fbs", "the game's schema; repeat it for several files (default: Cubes)"},
             options.schemas);
  line.texts({"include-dir", "DIR", "look here too for files that the schema includes; may be repeated"},
             options.include_dirs);
  if (bots) line.count({"count", "N", "how many bots (default: 1)"}, count, 1, kMostBots);
  line.duration({"seconds", "N", "leave after this long"}, options.length, 1s, cli::kLongestRun);
  line.text({"server-key", "KEY", "join only the server with this public key; or a file that holds it"},
            keys.server_key);
  line.flag("plain", "do not encrypt, for a server that was started with --plain", keys.plain);
  line.texts({"certificate-hash", "HASH", "accept only a certificate with this SHA-256; may be repeated"},
             web.certificate_hashes);
  line.text({"certificate-authority", "FILE", "trust the PEM authorities in here, and not the system's"},
            web.authority);
  line.text({"build-id", "TEXT", "the build id, for a server that asks for one"}, options.build_id);
  line.text({"hello", "JSON", "the game's hello (default: a valid random one)"}, options.hello);
  line.text({"token", "TOKEN", "the connect token, for a server that asks for one"}, tokens.token);
  line.text({"token-file", "FILE", "the same from a file; bots take a line each"}, tokens.file);
  line.number({"loss", "P", "lose this share of packets each way, 0 to 1"}, options.loss, 0, 1);
  line.duration({"latency", "MS", "add this to the round trip"}, latency, 1ms, 60s);
  line.duration({"jitter", "MS", "add up to this much more, at random"}, jitter, 1ms, 60s);
  line.count({"seed", "N", "for everything random (default: 1)"}, seed, 0, std::numeric_limits<std::uint64_t>::max());
  line.text({"dump", "FILE", "at the end, write a line of JSON for each object held"}, options.dump);
  line.flag("json", "end standard output with a line of JSON totals", options.json);
  if (!line.parse(arguments)) return std::nullopt;

  options.endpoint_at = cli::endpoint_maker(cli::read_keys(keys), web);
  options.count = count.value_or(options.count);
  options.seed = seed.value_or(options.seed);
  options.latency = latency.value_or(0s);
  options.jitter = jitter.value_or(0s);
  options.tokens = cli::read_tokens(tokens, options.count);
  return options;
}

}  // namespace replicate::client
