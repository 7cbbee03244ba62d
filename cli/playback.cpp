#include "cli/playback.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include <fmt/core.h>

#include "cli/log.h"

namespace replicate::cli {

void add_playback_options(CommandLine& line, PlaybackOptions& options) {
  constexpr double kFastest = 1'000'000;
  line.count({"seek", "TICK", "start at this tick (default: the first)"}, options.seek, 0,
             std::numeric_limits<Tick>::max());
  line.number({"speed", "X", "how fast to play; 0 stays at one tick (default: 1)"}, options.speed, 0, kFastest);
  line.count({"player", "N", "show only what this connection was sent (default: everything)"}, options.player, 1,
             std::numeric_limits<rep_connection>::max());
}

Playback open_playback(const std::string& path, const PlaybackOptions& options, Space space) {
  Playback playback;
  if (const Error error = playback.open(path)) throw std::runtime_error(error.message());
  playback.set_speed(options.speed);
  if (options.seek) playback.seek(*options.seek);
  if (options.player) {
    playback.view(Connection{*options.player});
  } else if (playback.status().player == 0) {
    playback.view(space);
  }
  return playback;
}

void log_recording(const Playback& playback, const PlaybackOptions& options) {
  const PlaybackStatus status = playback.status();
  log(fmt::format("the recording has ticks {} to {}, at {} a second", status.first_tick, status.last_tick,
                  status.tick_rate));
  if (*status.warning != '\0') log(status.warning, REP_LOG_WARNING);
  if (!options.seek) return;
  const auto nearest = std::clamp<std::uint64_t>(*options.seek, status.first_tick, status.last_tick);
  if (nearest != *options.seek) {
    log(fmt::format("it has no tick {}, so it starts at tick {}", *options.seek, nearest), REP_LOG_WARNING);
  }
}

}  // namespace replicate::cli
