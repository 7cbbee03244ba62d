// The command line of the `cubes` program, which is read once, before the window opens.
#pragma once

#include <optional>
#include <string>

#include <replicate/encryption.h>

#include "cli/playback.h"
#include "cli/process.h"
#include "settings.h"

namespace cubes {

inline constexpr const char* kProgram = "cubes";

// Without `listen`, `join` or `play`, the game is for a single player.
struct Launch {
  std::optional<std::string> listen;
  std::optional<std::string> join;
  std::optional<std::string> play;
  replicate::cli::PlaybackOptions playback;
  replicate::Encryption encryption;
  std::string name;
  std::string token;
  std::optional<replicate::Time> length;
  std::optional<std::string> screenshot;
  Settings settings;
};

// Returns nothing if it has printed the help or the version. Throws UsageError for a bad command line.
std::optional<Launch> read_launch(replicate::cli::Arguments arguments);

}  // namespace cubes
