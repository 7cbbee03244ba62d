// Records what a host's world does, and plays it back to an ordinary Client. The recent past can also be kept in
// memory, for a kill-cam or a delayed feed. c/recording.h gives the full contract of each call.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <replicate/c/recording.h>
#include <replicate/endpoint.h>
#include <replicate/schema.h>
#include <replicate/world.h>

namespace replicate {

struct RecorderConfig {
  // The file to write, or nothing for none. A file that is there already is replaced.
  std::string path = {};
  // At least this much of the recent past stays in memory, for clips and feeds.
  Time keep = {};
};

struct ClipOptions {
  // Ticks that are not in memory are left out. A `last_tick` of 0 is the newest.
  Tick first_tick = 0;
  Tick last_tick = 0;
  // The clip has the objects and messages that this player was sent, or without one, those of the space. For a null
  // connection, such as the owner of a monster, the clip is empty.
  std::optional<Connection> player = {};
  Space space = {};
  // By default a clip has only what is public, so that it can be shown to another player.
  bool with_private = false;
  // Without its schema a clip is smaller, and plays only in a client whose schema is the host's or accepts it.
  bool with_schema = false;
  // If this is set, the clip has only the objects for which it returns true. For a message, the id is 0.
  std::function<bool(rep_type, AnyId)> allow = {};
};

// Once it is started, a Recorder follows its world by itself. Use it on the host's thread.
class Recorder {
 public:
  // Starts to record, from the end of the step in progress or else of the next. Fails if the file cannot be made.
  Error start(World world, const RecorderConfig& config) {
    auto raw = detail::sized<rep_recorder_config>();
    raw.path = config.path.empty() ? nullptr : config.path.c_str();
    raw.keep = config.keep.count();
    handle_.reset();
    rep_recorder* made = nullptr;
    Error error(rep_recorder_create(world.handle(), &raw, &made));
    handle_.reset(made);
    return error;
  }
  // Stops recording, and returns the first error that writing met. The destructor stops too.
  Error close() { return handle_ ? Error(rep_recorder_close(handle())) : Error(); }

  // Makes a short recording out of what is kept in memory. The bytes last until the next call, and are empty if none of
  // the ticks is in memory.
  std::span<const std::uint8_t> clip(ClipOptions options) {
    auto raw = detail::sized<rep_clip_options>();
    raw.space = options.space.id;
    if (options.player && !*options.player) return {};
    raw.player = options.player.value_or(Connection()).id;
    raw.first_tick = options.first_tick;
    raw.last_tick = options.last_tick;
    raw.with_private = options.with_private;
    raw.with_schema = options.with_schema;
    raw.user = &options;
    if (options.allow) {
      raw.allow = [](void* user, rep_type type, rep_id id) {
        return static_cast<ClipOptions*>(user)->allow(type, AnyId{id});
      };
    }
    const rep_list bytes = rep_recorder_clip(handle(), &raw);
    return {static_cast<const std::uint8_t*>(bytes.data), bytes.size};
  }

  explicit operator bool() const { return handle_ != nullptr; }
  rep_recorder* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<rep_recorder, detail::Deleter<rep_recorder_destroy>> handle_;
};

// Makes the world of a second host follow a recorded world at a delay, so that spectators can join that host.
class Feed {
 public:
  // `world` must be empty and have the recorded world's schema and tick rate, and the recorder must keep the delay.
  Feed(const Recorder& recorder, World world, Time delay)
      : handle_(rep_feed_create(recorder.handle(), world.handle(), delay.count())) {}

  // Call this in each step of the second host.
  void step() { rep_feed_step(handle_.get()); }

 private:
  std::unique_ptr<rep_feed, detail::Deleter<rep_feed_destroy>> handle_;
};

using PlaybackStatus = rep_playback_status;

// Plays a recording to a client: `client.connect(playback.endpoint())`. Using one that was never opened is fatal.
class Playback {
 public:
  // A recording that is cut short or damaged after its first tick opens, and `status` says so. On failure the playback
  // stays as it was.
  Error open(const std::string& path) {
    rep_playback* opened = nullptr;
    return adopt(rep_playback_open(path.c_str(), &opened), opened);
  }
  Error open(std::span<const std::uint8_t> bytes) {
    rep_playback* opened = nullptr;
    return adopt(rep_playback_open_bytes(bytes.data(), bytes.size(), &opened), opened);
  }

  // The schema that the recording was made with. It is empty for a clip that lacks it.
  Schema schema() const {
    const rep_schema* schema = rep_playback_schema(handle());
    return schema != nullptr ? Schema(schema) : Schema();
  }
  // The recording moves on with the times that the client's `receive` is given.
  Endpoint endpoint() { return Endpoint(rep_playback_endpoint(handle())); }

  // 1 is the recorded speed, and 0 pauses.
  void set_speed(double speed) { rep_playback_set_speed(handle(), speed); }
  // These three take effect in the client's next `receive`, in which all replicas vanish and the new ones appear.
  void seek(Tick tick) { rep_playback_seek(handle(), tick); }
  void view(Space space) { rep_playback_view_space(handle(), space.id); }
  void view(Connection player) { rep_playback_view_player(handle(), player.id); }

  // Lists the players who were there in the tick that the client has reached, oldest first.
  std::vector<Connection> players() const {
    std::vector<rep_connection> ids(rep_playback_players(handle(), nullptr, 0));
    rep_playback_players(handle(), ids.data(), ids.size());
    std::vector<Connection> result(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) result[i].id = ids[i];
    return result;
  }
  PlaybackStatus status() const {
    auto status = detail::sized<PlaybackStatus>();
    rep_playback_get_status(handle(), &status);
    return status;
  }

  explicit operator bool() const { return handle_ != nullptr; }
  rep_playback* handle() const { return handle_.get(); }

 private:
  // `opened` is a reference because the call that gives `error` sets it.
  Error adopt(rep_error* error, rep_playback* const& opened) {
    if (error == nullptr) handle_.reset(opened);
    return Error(error);
  }

  std::unique_ptr<rep_playback, detail::Deleter<rep_playback_destroy>> handle_;
};

}  // namespace replicate
