// The functions of c/recording.h that play a recording. They note what the game wants, for the client's next receive.
#include <replicate/c/recording.h>

#include "base/finite.h"
#include "base/sized.h"
#include "recording/playback.h"
#include "schema/api_helpers.h"

using namespace replicate::impl;

namespace {

Playback& shared(const rep_playback* playback) {
  return *required(playback, "the playback was never opened, or").shared;
}

template <class Source>
rep_error* open_playback(const Source& source, rep_playback** playback) {
  std::unique_ptr<Recording> recording;
  Error error = Recording::open(source, recording);
  required(playback, "the pointer for the playback") =
      error ? nullptr : new rep_playback{std::make_shared<Playback>(std::move(recording))};
  return release(std::move(error));
}

void view(Playback& playback, rep_connection player, rep_space space) {
  playback.player = player;
  playback.space = space;
  playback.must_seek = true;
}

}  // namespace

rep_error* rep_playback_open(const char* path, rep_playback** playback) noexcept {
  return open_playback(std::string(&required(path, "the recording's path")), playback);
}

rep_error* rep_playback_open_bytes(const void* data, size_t size, rep_playback** playback) noexcept {
  return open_playback(Bytes(static_cast<const std::uint8_t*>(data), size), playback);
}

void rep_playback_destroy(rep_playback* playback) noexcept { delete playback; }

const rep_schema* rep_playback_schema(const rep_playback* playback) noexcept {
  return shared(playback).schema.model ? &shared(playback).schema : nullptr;
}

rep_endpoint* rep_playback_endpoint(rep_playback* playback) noexcept {
  shared(playback);
  return new rep_endpoint{make_playback_endpoint(playback->shared)};
}

void rep_playback_set_speed(rep_playback* playback, double speed) noexcept {
  if (!is_finite(speed) || speed < 0) fatal("a playback's speed must be a number, and not negative");
  shared(playback).speed = speed;
}

void rep_playback_seek(rep_playback* playback, rep_tick tick) noexcept {
  Playback& state = shared(playback);
  state.position = static_cast<double>(std::clamp(tick, state.recording->first_tick(), state.recording->last_tick()));
  state.must_seek = state.moved = true;
}

void rep_playback_view_space(rep_playback* playback, rep_space space) noexcept { view(shared(playback), 0, space); }
void rep_playback_view_player(rep_playback* playback, rep_connection player) noexcept {
  view(shared(playback), player, 0);
}

size_t rep_playback_players(const rep_playback* playback, rep_connection* out, size_t capacity) noexcept {
  const RecordingReader* reader = shared(playback).reader;
  if (reader == nullptr) return 0;
  std::size_t count = 0;
  for (const auto& [connection, player] : reader->world().players()) {
    if (count < capacity) out[count] = connection;
    ++count;
  }
  return count;
}

void rep_playback_get_status(const rep_playback* playback, rep_playback_status* status) noexcept {
  const Playback& state = shared(playback);
  const Recording& recording = *state.recording;
  write_sized(status, {0, recording.start().tick_rate, recording.first_tick(), recording.last_tick(), state.position,
                       state.speed, state.player, recording.warning().c_str()});
}
