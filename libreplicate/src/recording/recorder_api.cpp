// The functions of c/recording.h that a host's game calls: recorders, clips and feeds.
#include <replicate/c/recording.h>

#include "base/sized.h"
#include "recording/clip.h"
#include "recording/feed.h"
#include "recording/recorder.h"
#include "schema/api_helpers.h"

using namespace replicate::impl;

namespace {

constexpr std::string_view kRecorder = "the recorder was never started, or";

}  // namespace

rep_error* rep_recorder_create(rep_world* world, const rep_recorder_config* given, rep_recorder** recorder) noexcept {
  const rep_recorder_config config = read_sized(given);
  if (config.keep < 0) fatal("the time that a recorder keeps must not be negative");
  auto made = std::make_unique<rep_recorder>(*world, config.keep);
  Error error = config.path != nullptr ? made->open_file(config.path) : Error();
  required(recorder, "the pointer for the recorder") = error ? nullptr : made.release();
  return release(std::move(error));
}

rep_error* rep_recorder_close(rep_recorder* recorder) noexcept {
  return release(required(recorder, kRecorder).close());
}

void rep_recorder_destroy(rep_recorder* recorder) noexcept { delete recorder; }

rep_list rep_recorder_clip(rep_recorder* recorder, const rep_clip_options* given) noexcept {
  const rep_clip_options options = read_sized(given);
  const std::shared_ptr<Recording>& memory = required(recorder, kRecorder).memory();
  if (memory->empty()) return {nullptr, 0};
  const rep_tick first = std::max(options.first_tick, memory->first_tick());
  const rep_tick last = std::min(options.last_tick != 0 ? options.last_tick : UINT64_MAX, memory->last_tick());
  if (first > last) return {nullptr, 0};
  Perspective perspective{options.player, options.space, options.with_private};
  if (options.allow != nullptr)
    perspective.allow = [&](rep_type type, rep_id id) { return options.allow(options.user, type, id); };
  recorder->clip = make_clip(memory, first, last, perspective, options.with_schema);
  return {recorder->clip.data(), recorder->clip.size()};
}

rep_feed* rep_feed_create(const rep_recorder* recorder, rep_world* world, rep_time delay) noexcept {
  const RecordingStart& start = required(recorder, kRecorder).memory()->start();
  if (delay < 0 || delay > recorder->keep() || recorder->keep() == 0)
    fatal("a feed's delay must be from 0 to the time that its recorder keeps");
  if (world->schema->fingerprint != start.fingerprint || world->settings.config.tick_rate != start.tick_rate)
    fatal("a feed's world must have the schema and the tick rate of the recorded one");
  if (world->store.count() != 0 || !world->store.destroyed().empty()) fatal("a feed's world must be empty");
  return new rep_feed(recorder->memory(), *world, delay);
}

void rep_feed_step(rep_feed* feed) noexcept { feed->step(); }
void rep_feed_destroy(rep_feed* feed) noexcept { delete feed; }
