#include "sim/property/replicas.h"

#include <algorithm>

namespace property {
namespace {

constexpr rep_tick kTicksToShow = 20;

}  // namespace

template <class Test>
bool Replicas::in_some_tick(Test test) const {
  for (rep_tick tick = client_->tick(); tick >= history_->connection_logs[session_].joined; --tick) {
    if (test(tick)) return true;
  }
  return false;
}

void Replicas::check(const std::set<rep_id>& announced) {
  std::set<std::uint32_t> changed_groups;
  std::erase_if(held_, [&](const auto& entry) {
    if (announced.contains(entry.first)) return false;
    changed_groups.insert(history_->find(entry.first)->group());
    return true;
  });
  if (client_->stats().objects != announced.size()) {
    failures_->add("session {}: {} objects are held and {} appeared", session_, client_->stats().objects,
                   announced.size());
  }
  for (const rep_id id : announced) {
    const Timeline* timeline = history_->find(id);
    const void* value = timeline != nullptr
                            ? rep_client_find(client_->handle(), REP_TIMELINE_LATEST, id, timeline->type().type)
                            : nullptr;
    if (value == nullptr)
      return failures_->add("session {}: {:#x} appeared, but is not held or never was", session_, id);
    take_replica_digest(timeline->type(), value, scratch_);
    Digest& before = held_[id];
    if (before == scratch_) continue;
    check_object(*timeline, before, scratch_);
    before = scratch_;
    changed_groups.insert(timeline->group());
  }
  for (const std::uint32_t group : changed_groups) {
    if (group != 0) check_group(group);
  }
}

void Replicas::check_object(const Timeline& timeline, const Digest& before, const Digest& values) {
  if ((timeline.type().atomic || level_ >= 2) &&
      !in_some_tick([&](rep_tick tick) { return timeline.shows(session_, tick, values); })) {
    failures_->add("session {}: no tick's whole state: {}", session_,
                   timeline.difference(session_, client_->tick(), values));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!before.empty() && before[i] == values[i]) continue;
    if (in_some_tick([&](rep_tick tick) { return timeline.shows(session_, tick, i, values[i]); })) continue;
    failures_->add("session {}: {} holds a value that it was never given: {}", session_,
                   timeline.type().variables[i].path, timeline.difference(session_, client_->tick(), values));
  }
}

void Replicas::check_group(std::uint32_t group) {
  std::vector<const Timeline*> members;
  for (const auto& [id, timeline] : history_->timelines) {
    if (timeline.group() == group) members.push_back(&timeline);
  }
  if (in_some_tick([&](rep_tick tick) { return is_whole(members, tick); })) return;
  std::string details;
  for (const Timeline* timeline : members) {
    const auto held = held_.find(timeline->id());
    details += fmt::format("\n  {}, {}, fits the ticks this far back:", timeline->name(),
                           held == held_.end() ? "absent" : "held");
    in_some_tick([&](rep_tick tick) {
      if (is_whole({timeline}, tick)) details += fmt::format(" {}", client_->tick() - tick);
      return client_->tick() - tick == kTicksToShow;
    });
  }
  failures_->add("session {}: in tick {}, group {} is no tick's whole state:{}", session_, client_->tick(), group,
                 details);
}

// Whether the client holds these members of a group as they were in one tick. A member that has been out of view may
// still be absent, since it returns only once its removal is acknowledged.
bool Replicas::is_whole(const std::vector<const Timeline*>& members, rep_tick tick) const {
  return std::ranges::all_of(members, [&](const Timeline* timeline) {
    const auto held = held_.find(timeline->id());
    if (held != held_.end()) return timeline->shows(session_, tick, held->second);
    return !timeline->surely_seen(session_, std::max(timeline->born(), history_->connection_logs[session_].joined),
                                  tick);
  });
}

std::string Replicas::difference() const {
  for (const auto& [id, timeline] : history_->timelines) {
    const Access access = timeline.access(session_, history_->tick);
    const auto held = held_.find(id);
    if (held == held_.end()) {
      if (access.sees == Sees::Surely) return timeline.name() + " is missing";
    } else if (!timeline.shows(session_, history_->tick, held->second)) {
      return timeline.difference(session_, history_->tick, held->second);
    } else if (client_->owns({id}) != (access.level == REP_SEEN_BY_OWNER)) {
      return "the client is wrong about owning " + timeline.name();
    }
  }
  return {};
}

}  // namespace property
