#include "host/relevance.h"

namespace replicate::impl {
namespace {

Sight level_of(const Connection& connection, const Standing& standing) {
  if (standing.owner == &connection) return Sight::Owner;
  const rep_team team = connection.interest.team;
  return team != 0 && team == standing.effective_team() ? Sight::Team : Sight::Public;
}

bool admits(Audience audience, Sight level) {
  return audience != Audience::Host && (audience != Audience::Owner || level == Sight::Owner) &&
         (audience != Audience::Team || level != Sight::Public);
}

}  // namespace

void Relevance::remove(Index object) {
  std::vector<Watcher>& watchers = (*scene_)[object].watchers;
  for (const Watcher& watcher : watchers) watcher.connection->view.remove(watcher.slot, true);
  watchers.clear();
  if (store_->committed(object)) space_->remove(object);
  scene_->remove(object, roster_->all());
}

void Relevance::remove(Connection& connection) {
  const View& view = connection.view;
  for (SlotIndex slot = 0; slot < view.size(); ++slot) {
    if (view.in_use(slot) && !view[slot].has(Slot::kLeaving)) unwatch(connection, view[slot].object);
  }
  scene_->remove(connection);
  space_->place_viewpoints(connection.interest);
}

void Relevance::unwatch(const Connection& connection, Index object) {
  std::vector<Watcher>& watchers = (*scene_)[object].watchers;
  *std::ranges::find(watchers, &connection, &Watcher::connection) = watchers.back();
  watchers.pop_back();
}

void Relevance::end_step() {
  for (const Scene::Touch touch : scene_->touched()) {
    if (!store_->committed(touch.object)) continue;
    if (touch.connection != 0) {
      Connection* connection = roster_->find(touch.connection);
      if (connection != nullptr && connection->interest.introduced)
        connection->interest.recheck.push_back(touch.object);
      continue;
    }
    for (const auto& connection : roster_->all()) {
      if (connection->interest.introduced) connection->interest.recheck.push_back(touch.object);
    }
  }
  scene_->touched().clear();
  constexpr std::size_t kBatch = 64;
  const auto& connections = roster_->all();
  settled_.resize(connections.size());
  workers_.for_each(connections.size(), kBatch, [&](std::uint32_t /*worker*/, std::size_t i) {
    Interest& interest = connections[i]->interest;
    settled_[i] = interest.introduced && !interest.owned_has_gaps && space_->glide_viewpoints(interest) ? 1 : 0;
  });
  for (std::size_t i = 0; i < connections.size(); ++i) {
    if (settled_[i] != 0) continue;
    Connection& connection = *connections[i];
    scene_->close_gaps(connection);
    if (!connection.playing()) continue;
    if (!connection.interest.introduced) introduce(connection);
    space_->place_viewpoints(connection.interest);
  }
  space_->tune();
}

void Relevance::introduce(Connection& connection) {
  Interest& interest = connection.interest;
  interest.introduced = true;
  for (const rep_id id : interest.owned) interest.recheck.push_back(index_of(id));
  interest.recheck.insert(interest.recheck.end(), scene_->distant().begin(), scene_->distant().end());
  for (const auto& [object, override] : interest.overrides) interest.recheck.push_back(object);
}

void Relevance::apply(WatchLog& log) {
  for (const auto& [object, watcher] : log) preload(&(*scene_)[object].watchers);
  for (const auto& [object, watcher] : log) preload((*scene_)[object].watchers.data());
  for (const auto& [object, watcher] : log) {
    if (watcher.slot != kNoSlot) {
      (*scene_)[object].watchers.push_back(watcher);
    } else {
      unwatch(*watcher.connection, object);
    }
  }
  log.clear();
}

void Relevance::update(Connection& connection, Stamp now, WatchLog& log) const {
  Interest& interest = connection.interest;
  std::vector<Index>& released = connection.view.released();
  interest.recheck.insert(interest.recheck.end(), released.begin(), released.end());
  released.clear();
  space_->sift_fringe(interest);
  // Reports come in an order that depends on the workers, and the order decides the slots.
  std::ranges::sort(interest.recheck);
  interest.recheck.erase(std::ranges::unique(interest.recheck).begin(), interest.recheck.end());
  for (const Index object : interest.recheck) {
    space_->preload(object);
    preload(&(*scene_)[object], sizeof(Standing));
  }
  // The list grows as children follow their parents.
  for (std::size_t i = 0; i < interest.recheck.size(); ++i) {  // NOLINT(modernize-loop-convert)
    if (store_->committed(interest.recheck[i])) check(connection, interest.recheck[i], now, log);
  }
  interest.recheck.clear();
}

Override Relevance::override_for(const Connection& connection, Index object) const {
  if ((*scene_)[object].overrides == 0) return {};
  const auto found = connection.interest.overrides.find(object);
  return found != connection.interest.overrides.end() ? found->second : Override();
}

// An object enters only within the radius and leaves only well beyond it, so between the two it cannot flicker.
inline Relevance::Judgement Relevance::judge_by_distance(const Connection& connection, Index object,
                                                         Index subject) const {
  const Space::Range range = space_->range(connection.interest, subject);
  if (range == Space::Range::Within) return {Verdict::In, REP_RELEVANCE_WITHIN_RADIUS, subject};
  if (range != Space::Range::Far && connection.view.holds(store_->id(subject))) {
    return {Verdict::In, REP_RELEVANCE_WITHIN_MARGIN, subject};
  }
  return {range == Space::Range::Near && subject == object ? Verdict::Fringe : Verdict::Out, REP_RELEVANCE_TOO_FAR,
          subject};
}

inline Relevance::Ruling Relevance::ruling_for(const Connection& connection, Index object) const {
  if (const rep_visibility own = override_for(connection, object).visibility; own != REP_VISIBILITY_AUTOMATIC) {
    return {own, REP_RELEVANCE_SHOWN, REP_RELEVANCE_HIDDEN};
  }
  if (const rep_visibility team = scene_->team_visibility(object, connection.interest.team);
      team != REP_VISIBILITY_AUTOMATIC) {
    return {team, REP_RELEVANCE_SHOWN_TO_TEAM, REP_RELEVANCE_HIDDEN_FROM_TEAM};
  }
  return {(*scene_)[object].visibility, REP_RELEVANCE_SHOWN_TO_ALL, REP_RELEVANCE_HIDDEN_FROM_ALL};
}

Relevance::Judgement Relevance::judge(const Connection& connection, Index object) const {
  for (Index subject = object;; subject = (*scene_)[subject].parent) {
    const Standing& standing = (*scene_)[subject];
    const Audience audience = store_->type(subject).audience;
    const Sight level = level_of(connection, standing);
    const Ruling ruling = ruling_for(connection, subject);

    if (!admits(audience, level)) return {Verdict::Out, REP_RELEVANCE_OUTSIDE_AUDIENCE, subject};
    if (ruling.visibility == REP_VISIBILITY_HIDDEN) return {Verdict::Out, ruling.if_hidden, subject};
    if (level == Sight::Owner) return {Verdict::In, REP_RELEVANCE_OWNER, subject};
    if (ruling.visibility == REP_VISIBILITY_SHOWN) return {Verdict::In, ruling.if_shown, subject};
    if (standing.parent != kNoIndex) continue;
    if (audience == Audience::Nearby) return judge_by_distance(connection, object, subject);
    return {Verdict::In, audience == Audience::Team ? REP_RELEVANCE_TEAM : REP_RELEVANCE_EVERYONE, subject};
  }
}

Sight Relevance::sight(const Connection& connection, Index object) const {
  const Type& type = store_->type(object);
  const Sight level = level_of(connection, (*scene_)[object]);
  // So that a change of team resends only objects that have team fields.
  return level == Sight::Team && type.visible_to(level) == type.visible_to(Sight::Public) ? Sight::Public : level;
}

void Relevance::check(Connection& connection, Index object, Stamp now, WatchLog& log) const {
  View& view = connection.view;
  const Standing& standing = (*scene_)[object];
  SlotIndex slot = view.find(store_->id(object));
  const bool held = slot != kNoSlot && !view[slot].has(Slot::kLeaving);
  const Verdict verdict = judge(connection, object).verdict;

  if (verdict == Verdict::Fringe) {
    std::vector<Fringe>& fringe = connection.interest.fringe;
    const auto at = std::ranges::lower_bound(fringe, object, {}, &Fringe::object);
    if (at == fringe.end() || at->object != object) fringe.insert(at, space_->fringe_of(object));
  }
  if (held && verdict == Verdict::In) {
    describe(connection, object, slot);
  } else if (held) {
    log.push_back({object, {&connection, kNoSlot}});
    if (store_->type(object).history) {
      std::vector<Glimpse>& glimpses = connection.interest.glimpses;
      const auto is_recent = [&](const Glimpse& glimpse) { return now - glimpse.left <= remembered_; };
      glimpses.erase(glimpses.begin(), std::ranges::find_if(glimpses, is_recent));
      glimpses.push_back({store_->id(object), view.detail(slot).entered, now});
    }
    view.remove(slot, false);
  } else if (verdict == Verdict::In && slot == kNoSlot) {
    slot = view.add(object, store_->id(object), now);
    if (slot == kNoSlot) return;
    view.detail(slot).type = store_->type(object).index;
    log.push_back({object, {&connection, slot}});
    describe(connection, object, slot);
  }
  // One that is still leaving comes back through View::released, and its children need not wait for that. So they may
  // be in view whether or not it has a slot.
  connection.interest.recheck.insert(connection.interest.recheck.end(), standing.children.begin(),
                                     standing.children.end());
}

bool Relevance::saw(const Connection& connection, rep_id id, Stamp then) {
  const View& view = connection.view;
  if (view.holds(id) && view.detail(view.find(id)).entered <= then) return true;
  return std::ranges::any_of(connection.interest.glimpses, [&](const Glimpse& glimpse) {
    return glimpse.id == id && glimpse.entered <= then && then < glimpse.left;
  });
}

void Relevance::describe(Connection& connection, Index object, SlotIndex slot) const {
  View& view = connection.view;
  const Standing& standing = (*scene_)[object];
  const Plan& plan = store_->plan(object);
  view.set_sight(slot, sight(connection, object));
  view.set_group(slot, standing.group);
  view.detail(slot).ticket = standing.owner == &connection ? standing.ticket : 0;
  const bool predicted = plan.predicted && standing.owner == &connection;
  view[slot].set(Slot::kPredicted, predicted);
  view[slot].set(Slot::kAtomic, plan.type->atomic);
  view[slot].set(Slot::kLimited, plan.type->max_rate > 0 && !predicted);
  view.priority(slot) = plan.type->priority * standing.priority * override_for(connection, object).priority;
  view.weight(slot) = view.priority(slot) * space_->closeness(connection.interest, object);
}

}  // namespace replicate::impl
