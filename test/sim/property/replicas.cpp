#include "sim/property/replicas.h"

#include <algorithm>

namespace property {
namespace {

constexpr rep_tick kTicksToShow = 20;

}  // namespace

template <class Test>
bool Replicas::in_some_tick(Test test) const {
  for (rep_tick tick = client_->tick(); tick >= history_->accounts[stay_].joined; --tick) {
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
    findings_->add("stay {}: {} objects are held and {} appeared", stay_, client_->stats().objects, announced.size());
  }
  for (const rep_id id : announced) {
    const Life* life = history_->find(id);
    const void* value =
        life != nullptr ? rep_client_find(client_->handle(), REP_TIMELINE_LATEST, id, life->type().type) : nullptr;
    if (value == nullptr) return findings_->add("stay {}: {:#x} appeared, but is not held or never was", stay_, id);
    take_digest(life->type(), value, scratch_);
    Digest& before = held_[id];
    if (before == scratch_) continue;
    check_object(*life, before, scratch_);
    before = scratch_;
    changed_groups.insert(life->group());
  }
  for (const std::uint32_t group : changed_groups) {
    if (group != 0) check_group(group);
  }
}

void Replicas::check_object(const Life& life, const Digest& before, const Digest& values) {
  if (life.type().atomic && !in_some_tick([&](rep_tick tick) { return life.shows(stay_, tick, values); })) {
    findings_->add("stay {}: no tick's whole state: {}", stay_, life.difference(stay_, client_->tick(), values));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!before.empty() && before[i] == values[i]) continue;
    if (in_some_tick([&](rep_tick tick) { return life.shows(stay_, tick, i, values[i]); })) continue;
    findings_->add("stay {}: {} holds a value that it was never given: {}", stay_, life.type().variables[i].path,
                   life.difference(stay_, client_->tick(), values));
  }
}

void Replicas::check_group(std::uint32_t group) {
  std::vector<const Life*> members;
  for (const auto& [id, life] : history_->lives) {
    if (life.group() == group) members.push_back(&life);
  }
  if (in_some_tick([&](rep_tick tick) { return is_whole(members, tick); })) return;
  std::string details;
  for (const Life* life : members) {
    const auto held = held_.find(life->id());
    details +=
        fmt::format("\n  {}, {}, fits the ticks this far back:", life->name(), held == held_.end() ? "absent" : "held");
    in_some_tick([&](rep_tick tick) {
      if (is_whole({life}, tick)) details += fmt::format(" {}", client_->tick() - tick);
      return client_->tick() - tick == kTicksToShow;
    });
  }
  findings_->add("stay {}: in tick {}, group {} is no tick's whole state:{}", stay_, client_->tick(), group, details);
}

// An object that has been out of view may still be absent, since it returns only once its removal is acknowledged.
bool Replicas::is_whole(const std::vector<const Life*>& members, rep_tick tick) const {
  return std::ranges::all_of(members, [&](const Life* life) {
    const auto held = held_.find(life->id());
    if (held != held_.end()) return life->shows(stay_, tick, held->second);
    return !life->surely_seen(stay_, std::max(life->born(), history_->accounts[stay_].joined), tick);
  });
}

std::string Replicas::difference() const {
  for (const auto& [id, life] : history_->lives) {
    const Access access = life.access(stay_, history_->tick);
    const auto held = held_.find(id);
    if (held == held_.end()) {
      if (access.sees == Sees::Surely) return life.name() + " is missing";
    } else if (!life.shows(stay_, history_->tick, held->second)) {
      return life.difference(stay_, history_->tick, held->second);
    } else if (client_->owns({id}) != (access.level == REP_SEEN_BY_OWNER)) {
      return "the client is wrong about owning " + life.name();
    }
  }
  return {};
}

}  // namespace property
