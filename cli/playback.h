// The options with which a program plays a recording, and opening a recording as they say.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <replicate/recording.h>

#include "cli/command_line.h"

namespace replicate::cli {

struct PlaybackOptions {
  std::optional<std::uint64_t> seek;
  double speed = 1;
  std::optional<std::uint64_t> player;
};

// Adds --seek, --speed and --player.
void add_playback_options(CommandLine& line, PlaybackOptions& options);

// Returns a playback that shows the player's view, or else the space. Throws if the file is no recording.
Playback open_playback(const std::string& path, const PlaybackOptions& options, Space space);

// Logs which ticks the recording has. It warns if the recording is cut short, or lacks the tick that was sought.
void log_recording(const Playback& playback, const PlaybackOptions& options);

}  // namespace replicate::cli
