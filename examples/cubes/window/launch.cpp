#include "launch.h"

#include "cli/command_line.h"
#include "cli/key_file.h"
#include "cli/token_file.h"

namespace cubes {
namespace {

namespace cli = replicate::cli;
using namespace std::chrono_literals;

constexpr const char* kUsage = R"(Usage: cubes [OPTIONS]                              play alone
       cubes --host [--listen ADDR:PORT] [OPTIONS]  play, and let others join
       cubes --join ADDR:PORT [OPTIONS]             join a host or a replicate-server
       cubes --play FILE [OPTIONS]                  watch a recording

A small game in a window, which lists its keys.
Exit status: 0 for success, 1 for a failure, 2 for wrong usage.)";

constexpr const char* kDefaultAddress = "127.0.0.1:7777";
// The schema's limit on a name, in bytes.
constexpr std::size_t kLongestName = 24;

void check_playback(const Launch& launch, bool has_live_options) {
  if (launch.play && has_live_options) {
    throw cli::UsageError("--play cannot be used with --host, --join, --name, --latency or --loss");
  }
  if (!launch.play && (launch.playback.seek || launch.playback.player || launch.playback.speed != 1)) {
    throw cli::UsageError("--seek, --speed and --player need --play");
  }
}

}  // namespace

std::optional<Launch> read_launch(cli::Arguments arguments) {
  Launch launch;
  bool host = false;
  cli::TokenSource token;
  std::optional<std::string> name;
  std::optional<replicate::Time> latency;
  cli::KeyOptions keys;

  cli::CommandLine line(kProgram, kUsage);
  line.flag("host", "let others join this game", host);
  line.text({"listen", "ADDR:PORT", std::string("where to host (default: ") + kDefaultAddress + ")"}, launch.listen);
  line.text({"join", "ADDR:PORT", "join the game there"}, launch.join);
  line.text({"play", "FILE", "watch this recording"}, launch.play);
  cli::add_playback_options(line, launch.playback);
  line.text({"server-key", "KEY", "join only the host with this public key; or a file that holds it"}, keys.server_key);
  line.flag("plain", "do not encrypt; the other side must ask for the same", keys.plain);
  line.text({"name", "NAME", "what others see above your head"}, name);
  line.text({"token", "TOKEN", "the connect token, for a server that asks for one"}, token.token);
  line.duration({"seconds", "N", "leave after this long"}, launch.length, 1s, cli::kLongestRun);
  line.text({"screenshot", "FILE.bmp", "save the last frame"}, launch.screenshot);
  line.number({"loss", "P", "lose this share of packets each way, 0 to 1"}, launch.settings.loss, 0, 1);
  line.duration({"latency", "MS", "add this to the round trip"}, latency, 1ms, kMostLag);
  if (!line.parse(arguments)) return std::nullopt;

  if (host && launch.join) throw cli::UsageError("--host and --join cannot be used together");
  check_playback(launch, host || launch.join || name || latency || launch.settings.loss > 0);
  if (launch.listen && !host) throw cli::UsageError("--listen needs --host");
  if (keys.server_key && !launch.join) throw cli::UsageError("--server-key needs --join");
  if (keys.plain && !host && !launch.join) throw cli::UsageError("--plain needs --host or --join");
  launch.encryption = cli::read_keys(keys);
  if (host && !launch.listen) launch.listen = kDefaultAddress;
  launch.name = name.value_or("");
  if (launch.name.size() > kLongestName) {
    throw cli::UsageError("--name takes at most " + std::to_string(kLongestName) + " bytes");
  }
  if (token.token && !launch.join) throw cli::UsageError("--token needs --join");
  launch.token = cli::read_tokens(token, 1).front();
  launch.settings.lag = latency.value_or(0s);
  return launch;
}

}  // namespace cubes
