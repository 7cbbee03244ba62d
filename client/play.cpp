#include "client/play.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <vector>

#include <fmt/core.h>
#include <replicate/recording.h>

#include "cli/command_line.h"
#include "cli/dump_file.h"
#include "cli/log.h"
#include "cli/path.h"
#include "cli/playback.h"
#include "client/options.h"
#include "client/watcher.h"

namespace replicate::client {
namespace {

using namespace std::chrono_literals;

constexpr const char* kUsage = R"(Usage: replicate-client play FILE [OPTIONS]

Plays a recording to its end, and prints what an ordinary client is sent. The file holds its own schema.
With --speed 0 it shows only the tick that it sought, and so --dump writes that tick's world.)";

constexpr Time kFrame = 8ms;

struct PlayOptions {
  std::string path;
  cli::PlaybackOptions playback;
  std::optional<Time> length;
  std::optional<std::string> dump;
};

std::optional<PlayOptions> read_play_options(cli::Arguments arguments) {
  PlayOptions options;
  cli::CommandLine line(kProgram, kUsage);
  line.operand("the recording's FILE", options.path);
  cli::add_playback_options(line, options.playback);
  line.duration({"seconds", "N", "stop after this long"}, options.length, 1s, cli::kLongestRun);
  line.text({"dump", "FILE", "at the end, write a line of JSON for each object held"}, options.dump);
  line.refuse("schema", "a recording holds its own schema");
  if (!line.parse(arguments)) return std::nullopt;

  std::error_code missing;
  if (options.dump && std::filesystem::equivalent(cli::path_of(*options.dump), cli::path_of(options.path), missing)) {
    throw cli::UsageError("--dump would overwrite the recording");
  }
  return options;
}

// A client that plays a recording, and prints its notices.
class Viewer {
 public:
  explicit Viewer(Playback& playback) : playback_(playback), index_(playback.schema()) {
    client_.connect(playback.endpoint());
  }

  void frame() {
    client_.receive(cli::now());
    for (auto notice = detail::sized<rep_client_notice>(); rep_client_poll(client_.handle(), &notice);) {
      if (notice.kind == REP_CLIENT_NOTICE_DISCONNECTED)
        throw std::runtime_error(std::string(detail::view(notice.reason)));
      watcher_.on(notice);
    }
    client_.flush();
    if (const Connection player{playback_.status().player}; player && !found_player_) {
      const std::vector<Connection> players = playback_.players();
      found_player_ = std::ranges::find(players, player) != players.end();
    }
    std::fflush(stdout);
  }

  bool at_end() const {
    const PlaybackStatus status = playback_.status();
    return status.position >= static_cast<double>(status.last_tick);
  }

  void dump(cli::DumpFile& file) const {
    for (const AnyId id : client_.latest()) {
      file.add(id.bits, index_[rep_client_type_of(client_.handle(), id.bits)].info.name, client_.json(id));
    }
    file.close();
  }

  // Whether the player whose view is shown was there in any frame.
  bool found_player() const { return found_player_; }
  Tick tick() const { return client_.tick(); }

 private:
  Playback& playback_;
  SchemaIndex index_;
  // The usual limits guard against a stranger's server. A whole world may be far larger than any one player's view.
  Client client_{index_.schema(), {.max_size = 256U << 20U, .log = cli::log_sink(), .max_objects = 1U << 24U}};
  Watcher watcher_{index_, client_};
  bool found_player_ = false;
};

}  // namespace

int play(cli::Arguments arguments) {
  const std::optional<PlayOptions> options = read_play_options(arguments);
  if (!options) return cli::kSuccess;
  const cli::StopCondition stop(options->length);
  Playback playback = cli::open_playback(options->path, options->playback, all_spaces);
  if (!playback.schema())
    throw std::runtime_error(options->path + " is a clip without a schema, which only its game can play");
  std::optional<cli::DumpFile> dump;
  if (options->dump) dump.emplace(*options->dump);
  cli::log_recording(playback, options->playback);

  // At a speed of 0 nothing follows the first frame, so there is no reason to stay unless --seconds asks for it.
  const bool still = options->playback.speed == 0 && !options->length;
  Viewer viewer(playback);
  viewer.frame();
  while (!still && !viewer.at_end() && !stop.reached()) {
    cli::sleep_until(cli::now() + kFrame);
    viewer.frame();
  }
  if (options->playback.player && !viewer.found_player()) {
    cli::log(fmt::format("player {} was not there in the ticks that were shown", *options->playback.player),
             REP_LOG_WARNING);
  }
  if (dump) viewer.dump(*dump);
  cli::log(fmt::format("stopped at tick {}", viewer.tick()));
  return cli::kSuccess;
}

}  // namespace replicate::client
