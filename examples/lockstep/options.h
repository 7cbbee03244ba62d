// The command line of the `lockstep` program, which is read once, before the session begins.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/process.h"

namespace cycles {

constexpr const char* kProgram = "lockstep";
// The limits on the speed at which a film plays, as multiples of real time.
constexpr double kSlowest = 0.125;
constexpr double kFastest = 1024;

struct Options {
  // At most one of these four is given. With none, the player is alone.
  std::vector<std::string> peers;
  std::optional<std::uint64_t> gather;
  std::optional<std::string> join;
  std::optional<std::string> play;

  std::optional<std::uint64_t> player;
  std::optional<std::string> listen;  // This is always set in a match with other players.
  std::optional<std::string> key;
  std::optional<std::uint64_t> ticks;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> film;
  double speed = 0;  // A film's speed, or 0 if none was given.
  bool need_majority = false;
  bool autopilot = false;
  bool headless = false;
  bool json = false;
};

// Returns nothing if it has printed the help or the version. Throws UsageError for a bad command line.
std::optional<Options> read_options(replicate::cli::Arguments arguments);

}  // namespace cycles
