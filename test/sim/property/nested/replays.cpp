#include "sim/property/nested/replays.h"

namespace nested {

Replays::Replays(replicate::World world, const replicate::HostConfig& config, Record& record)
    : record_(record), config_(config) {
  if (const replicate::Error error = recorder_.start(world, {.keep = std::chrono::hours(1)}))
    record_.failures.add("{}", error.message());
}

void Replays::check(const Version& viewer, Random& random) {
  static_cast<void>(recorder_.close());
  for (const rep_seen_by access : {REP_SEEN_BY_OWNER, REP_SEEN_BY_EVERYONE}) check_clip(viewer, access, random);
  check_feed();
}

void Replays::check_clip(const Version& viewer, rep_seen_by access, Random& random) {
  const bool accepts_none = rep_schema_accepted(viewer.schema().handle(), 0) == nullptr;
  const auto clip = recorder_.clip({.with_private = access == REP_SEEN_BY_OWNER, .with_schema = accepts_none});
  for (const Clearance needed : find_markers(clip)) {
    if (needed.audience > access) record_.failures.add("a clip holds the secret {}", marker_for(needed));
  }
  replicate::Playback playback;
  if (const replicate::Error error = playback.open(clip)) return record_.failures.add("{}", error.message());
  first_tick_ = playback.status().first_tick;
  last_tick_ = playback.status().last_tick;
  replicate::Client client(viewer.schema());
  client.connect(playback.endpoint());
  replicate::Time now{};
  for (int frame = 0; frame < 40 && !record_.failures.any(); ++frame) {
    if (frame % 10 == 0) playback.seek(first_tick_ + random.below(last_tick_ - first_tick_ + 1));
    client.receive(now += period());
    for (auto notice = replicate::detail::sized<rep_client_notice>(); rep_client_poll(client.handle(), &notice);) {
      if (notice.kind == REP_CLIENT_NOTICE_DISCONNECTED)
        return record_.failures.add("a clip has ended: {}", replicate::detail::view(notice.reason));
    }
    compare(viewer, access, client.tick(),
            [&](rep_id id, rep_type type) { return rep_client_find(client.handle(), REP_TIMELINE_LATEST, id, type); });
  }
}

// A feed with a delay as long as the recording starts at its first tick.
void Replays::check_feed() {
  replicate::Host host(record_.host().schema(), config_);
  replicate::Feed feed(recorder_, host.world(), (last_tick_ - first_tick_ + 1) * period());
  for (rep_tick tick = first_tick_; tick <= last_tick_ && !record_.failures.any();) {
    host.receive(host.next_step_time());
    for ([[maybe_unused]] const replicate::Step step : host.steps()) {
      feed.step();
      if (tick % 16 == 0) {
        compare(record_.host(), REP_SEEN_BY_OWNER, tick,
                [&](rep_id id, rep_type type) { return rep_world_find(host.world().handle(), id, type); });
      }
      ++tick;
    }
    host.flush();
  }
}

void Replays::compare(const Version& viewer, rep_seen_by access, rep_tick tick,
                      const std::function<const void*(rep_id, rep_type)>& find) {
  for (const auto& [id, history] : record_.objects) {
    const Table* table = viewer.find(history.table->type);
    if (table == nullptr) continue;
    const auto after = std::ranges::upper_bound(history.moments, tick, {}, &Moment::tick);
    const bool exists = after != history.moments.begin() && tick < history.destroyed && table->audience <= access;
    const void* copy = find(id, table->type);
    // A public clip also lacks the objects whose parents it lacks.
    if (copy != nullptr ? !exists : exists && access == REP_SEEN_BY_OWNER)
      return record_.failures.add("a replay of tick {} {} {} {:#x}", tick, exists ? "lacks" : "has", table->name, id);
    if (copy == nullptr) continue;
    const Image wanted = as_received(*history.table->shape, *std::prev(after)->image, *table->shape, access);
    const std::string text = difference(*table->shape, image_of(*table->shape, copy), wanted);
    if (!text.empty()) return record_.failures.add("a replay of tick {}, {} {:#x}: {}", tick, table->name, id, text);
    ++record_.tally["replayed"];
  }
}

}  // namespace nested
