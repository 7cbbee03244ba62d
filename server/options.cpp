#include "server/options.h"

#include <filesystem>
#include <limits>
#include <map>

#include <fmt/core.h>

#include "cli/command_line.h"
#include "cli/path.h"

namespace replicate::server {
namespace {

constexpr const char* kUsage = R"(Usage: replicate-server [OPTIONS] [-- ARGUMENTS FOR THE GAME]
       replicate-server keygen FILE
       replicate-server token --help

Runs a game module at a fixed tick until SIGINT or SIGTERM. The log goes to standard error.
On Windows, Ctrl+C stands for SIGINT and Ctrl+Break for SIGTERM.
Each option is also a variable, as in REPLICATE_MAX_CLIENTS, and a key of the --config file.
Flags come before variables, and variables before the file.
Exit status: 0 after a clean stop, 1 for a failure, 2 for wrong usage.)";

constexpr const char* kDefaultAddress = "127.0.0.1:7777";
constexpr bool kHasUdp = REPLICATE_HAS_UDP;
constexpr std::uint64_t kMostThreads = 256;
constexpr Time kDefaultTimeToJoin = std::chrono::seconds(60);

// Each of these files is replaced, so two options must not name one.
void check_files_differ(const Options& options) {
  std::map<std::filesystem::path, std::string> named;
  const auto add = [&](const std::string& option, const std::optional<std::string>& path, const char* suffix = "") {
    if (!path) return;
    std::error_code error;
    std::filesystem::path file =
        std::filesystem::weakly_canonical(std::filesystem::absolute(cli::path_of(*path), error), error);
    if (error) file = cli::path_of(*path);
    const auto [earlier, added] = named.emplace(file += suffix, option);
    if (!added) throw cli::UsageError(earlier->second + " and " + option + " name the same file");
  };
  add("--record", options.record);
  add("--dump", options.dump);
  add("--save", options.save);
  add("--save", options.save, ".previous");
}

}  // namespace

Time Options::time_to_join() const {
  // A server that stops as soon as its last client has left must still wait for its first.
  return allocation_timeout.value_or(stop_when_empty > Time{} ? *stop_when_empty : kDefaultTimeToJoin);
}

std::optional<Options> read_options(cli::Arguments arguments) {
  Options options;
  cli::CommandLine line(kProgram, kUsage);
  line.text({"game", "MODULE", "the game module to load (default: Cubes)"}, options.game);
  line.texts(
      {"listen", "ADDR:PORT",
       fmt::format("where to listen, by UDP or with webtransport://, wss:// or ws:// in front; port 0 picks one; "
                   "repeatable (default: {})",
                   kDefaultAddress)},
      options.listen);
  line.text({"certificate", "FILE", "the PEM chain for webtransport:// and wss:// (default: a self-signed one)"},
            options.web.certificate);
  line.text({"certificate-key", "FILE", "that certificate's PEM key (default: the one in --certificate)"},
            options.web.certificate_key);
  line.texts({"origin", "ORIGIN", "admit only pages from here, as in https://game.example; repeatable (default: any)"},
             options.web.origins);
  line.text({"key", "FILE", "the secret key, made by keygen (default: a new one for this run)"}, options.keys.key);
  line.flag("plain", "do not encrypt; clients must ask for the same", options.keys.plain);
  line.count({"threads", "N", "threads for replication and sockets (default: 1)"}, options.threads, 1, kMostThreads);
  line.text({"build-id", "TEXT", "admit only clients that give the same (default: the game's)"}, options.build_id);
  line.texts({"accept-schema", "FILE", "also admit clients that have this older schema; repeatable"},
             options.accepted_schemas);
  line.text({"token-key", "FILE", "admit only clients with a token signed for a public key in here"},
            options.token_key);
  line.text({"token-audience", "TEXT", "this server's name, which a token's aud must have"}, options.token_audience);
  line.text({"http", "ADDR:PORT", "serve the inspector, /healthz and /metrics here (default: off)"},
            options.http.address);
  line.text({"http-token", "FILE", "the token that the inspector asks for; required off loopback"},
            options.http.token_file);
  line.texts({"http-host", "NAME", "a name by which browsers may reach the inspector; repeatable"}, options.http.hosts);
  line.duration({"drain", "SECONDS", "after SIGTERM, how long clients may play on (default: 0)"}, options.drain,
                std::chrono::seconds(1), std::chrono::hours(24));
  line.duration({"stop-when-empty", "SECONDS", "stop this long after the last client has left"},
                options.stop_when_empty, std::chrono::seconds(1), cli::kLongestRun);
  line.duration({"allocation-timeout", "SECONDS",
                 "how long the players of an Agones allocation have to join (default: --stop-when-empty, or 60)"},
                options.allocation_timeout, std::chrono::seconds(1), cli::kLongestRun);
  line.text({"save", "FILE", "load the world from here if the file exists, and save it here on stopping"},
            options.save);
  line.duration({"save-every", "SECONDS", "also save this often; 0 for never (default: 60)"}, options.save_every,
                std::chrono::seconds(1), cli::kLongestRun);
  line.text({"record", "FILE", "record the match here; an earlier recording is renamed and kept"}, options.record);
  line.duration({"seconds", "N", "stop after this long"}, options.length, std::chrono::seconds(1), cli::kLongestRun);
  line.count({"pause-at", "TICK", "freeze the world from this tick; joins and replication go on"}, options.pause_at, 0,
             std::numeric_limits<Tick>::max());
  line.text({"dump", "FILE", "at the end, write a line of JSON for each object"}, options.dump);
  line.flag("json", "end standard output with a line of JSON totals", options.json);
  add_override_options(line, options.overrides);
  line.log_format();
  line.pass_through({"game-args", "WORDS", "arguments for the game, as after --"}, options.game_arguments);
  line.allow_config();
  if (!line.parse(arguments)) return std::nullopt;
  if (options.listen.empty() && kHasUdp) options.listen = {kDefaultAddress};
  if (options.save_every && !options.save) throw cli::UsageError("--save-every needs --save");
  if (options.web.certificate_key && !options.web.certificate)
    throw cli::UsageError("--certificate-key needs --certificate");
  if (options.record && options.record->empty()) throw cli::UsageError("--record needs a file's name");
  check_files_differ(options);
  return options;
}

}  // namespace replicate::server
