#include "options.h"

#include <algorithm>
#include <limits>

#include <fmt/core.h>
#include <replicate/c/ring.h>

#include "cli/command_line.h"

namespace cycles {
namespace {

using replicate::cli::UsageError;

constexpr const char* kUsage = R"(Usage: lockstep [OPTIONS]                            play alone
       lockstep --player I --peers A,B,C [OPTIONS]   everyone gives the same list
       lockstep --gather N [OPTIONS]                 wait for N players, this one included
       lockstep --join ADDR:PORT [OPTIONS]
       lockstep --play FILE [OPTIONS]

Light cycles for 1 to 8 players in ring lockstep, at 30 ticks a second. Arrows or WASD steer, space
boosts and Q quits. Without a terminal an autopilot plays. The log goes to standard error.
Exit status: 0 after a clean end, 1 for a failure or a desync, 2 for wrong usage.)";

constexpr const char* kGatherAddress = "127.0.0.1:7778";

std::vector<std::string> split_peers(const std::string& list) {
  std::vector<std::string> peers;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string peer = list.substr(start, end - start);
    if (peer.find(':') == std::string::npos || peer.ends_with(":0")) {
      throw UsageError(fmt::format("--peers needs ADDR:PORT for each player, not '{}'", peer));
    }
    if (std::ranges::count(peers, peer) != 0) throw UsageError(fmt::format("--peers has {} twice", peer));
    peers.push_back(peer);
    start = end + 1;
  }
  if (peers.size() > REP_MAX_RING_PLAYERS)
    throw UsageError(fmt::format("--peers takes at most {}", REP_MAX_RING_PLAYERS));
  return peers;
}

void check(const Options& options) {
  const auto refuse = [](bool wrong, const std::string& why) {
    if (wrong) throw UsageError(why);
  };
  const bool listed = !options.peers.empty();
  const int ways_to_meet = int{listed} + int{options.gather.has_value()} + int{options.join.has_value()};
  refuse(ways_to_meet + int{options.play.has_value()} > 1, "give only one of --peers, --gather, --join and --play");
  refuse(listed != options.player.has_value(), "--player and --peers go together");
  refuse(listed && options.player >= options.peers.size(),
         fmt::format("--player counts from 0, and --peers has only {}", options.peers.size()));
  refuse(ways_to_meet == 0 && (options.listen || options.key), "--listen and --key need --peers, --gather or --join");
  refuse(options.key && options.key->empty(), "--key is empty");
  refuse(options.speed != 0 && !options.play, "--speed needs --play");
  refuse(options.play && options.film, "--film and --play cannot be used together");
  refuse(options.seed && (options.play || options.join), "--seed is for the player who begins a match");
}

std::optional<std::string> default_address(const Options& options) {
  if (options.player) return options.peers[*options.player];
  if (options.gather) return kGatherAddress;
  if (!options.join) return std::nullopt;
  const bool local = options.join->starts_with("127.") || options.join->starts_with("localhost:");
  return local ? "127.0.0.1:0" : "0.0.0.0:0";
}

}  // namespace

std::optional<Options> read_options(replicate::cli::Arguments arguments) {
  constexpr std::uint64_t kAny = std::numeric_limits<std::uint64_t>::max();
  Options options;
  std::optional<std::string> peers;
  replicate::cli::CommandLine line(kProgram, kUsage);
  line.count({"player", "I", "this player's place in --peers, from 0"}, options.player, 0, REP_MAX_RING_PLAYERS - 1);
  line.text({"peers", "A,B,C", "every player's ADDR:PORT; the first is the first server"}, peers);
  line.count({"gather", "N", "start when this many players are here"}, options.gather, 1, REP_MAX_RING_PLAYERS);
  line.text({"join", "ADDR:PORT", "join a player who gathers"}, options.join);
  line.text(
      {"listen", "ADDR:PORT",
       fmt::format("where to listen (default: its own of --peers; {} to gather; any port to join)", kGatherAddress)},
      options.listen);
  line.text({"key", "TEXT", "play only with those who give the same"}, options.key);
  line.flag("need-majority", "stop if the players who are left are no majority", options.need_majority);
  line.count({"ticks", "N", "stop after this tick; player 0's holds for everyone"}, options.ticks, 1, kAny);
  line.count({"seed", "N", "player 0's holds for everyone (default: a random one)"}, options.seed, 0, kAny);
  line.text({"film", "FILE", "record the match"}, options.film);
  line.text({"play", "FILE", "play a film"}, options.play);
  line.number({"speed", "X", "of a film (default: 1 on a terminal, else as fast as possible)"}, options.speed, kSlowest,
              kFastest);
  line.flag("autopilot", "watch the autopilot play", options.autopilot);
  line.flag("headless", "draw nothing, even on a terminal", options.headless);
  line.flag("json", "end standard output with a line of JSON totals", options.json);
  if (!line.parse(arguments)) return std::nullopt;
  if (peers) options.peers = split_peers(*peers);
  check(options);
  if (!options.listen) options.listen = default_address(options);
  return options;
}

}  // namespace cycles
