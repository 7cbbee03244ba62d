#include "host/interest/relevance.h"

namespace replicate::impl {
namespace {

// A watcher in one of the first so many places of an object's list is found by searching. Only the later ones have
// their places noted in their views, since that costs a look far away in memory.
constexpr std::size_t kSearchedWatchers = 8;

Sight level_of(const Connection& connection, const Standing& standing) {
  if (standing.owner == &connection) return Sight::Owner;
  const rep_team team = connection.interest.team;
  return team != 0 && team == standing.effective_team() ? Sight::Team : Sight::Public;
}

bool admits(Audience audience, Sight level) {
  return audience != Audience::Host && (audience != Audience::Owner || level == Sight::Owner) &&
         (audience != Audience::Team || level != Sight::Public);
}

void note_place(const std::vector<Watcher>& watchers, std::size_t place) {
  if (place < kSearchedWatchers) return;
  watchers[place].connection->view.watcher_at(watchers[place].slot) = static_cast<std::uint32_t>(place);
}

void recheck_for(Connection& connection, Index object) {
  if (connection.interest.introduced && connection.playing()) connection.interest.recheck.push_back(object);
}

// Leaves `seen` empty, as it finds it.
void drop_repeats(std::vector<Index>& objects, BitSet& seen, std::size_t capacity) {
  seen.reserve(capacity);
  std::erase_if(objects, [&](Index object) {
    const bool repeated = seen.test(object);
    seen.set(object);
    return repeated;
  });
  for (const Index object : objects) seen.reset(object);
}

// Both are by rising object, and have none in common.
void merge_into(std::vector<Fringe>& fringe, std::vector<Fringe>& added) {
  std::size_t old = fringe.size();
  fringe.resize(old + added.size());
  for (; !added.empty(); added.pop_back()) {
    for (; old != 0 && fringe[old - 1].object > added.back().object; --old) {
      fringe[old + added.size() - 1] = fringe[old - 1];
    }
    fringe[old + added.size() - 1] = added.back();
  }
}

}  // namespace

void Relevance::remove(Index object) {
  std::vector<Watcher>& watchers = (*scene_)[object].watchers;
  for (const Watcher& watcher : watchers) watcher.connection->view.remove(watcher.slot, true);
  watchers.clear();
  if (store_->committed(object)) space_->remove(object);
  scene_->remove(object);
}

void Relevance::remove(Connection& connection) {
  const View& view = connection.view;
  for (SlotIndex slot = 0; slot < view.size(); ++slot) {
    if (view.in_use(slot) && !view[slot].has(Slot::kLeaving)) unwatch({&connection, slot}, view[slot].object);
  }
  scene_->remove(connection);
  space_->remove_viewpoints(connection.interest);
}

void Relevance::unwatch(Watcher watcher, Index object) {
  std::vector<Watcher>& watchers = (*scene_)[object].watchers;
  const std::span searched = std::span(watchers).first(std::min(watchers.size(), kSearchedWatchers));
  auto place = static_cast<std::size_t>(std::ranges::find(searched, watcher.connection, &Watcher::connection) -
                                        searched.begin());
  if (place == searched.size()) place = watcher.connection->view.watcher_at(watcher.slot);
  watchers[place] = watchers.back();
  note_place(watchers, place);
  watchers.pop_back();
  trim(watchers);
}

// For those who see the object, and those whom some rule may now let see it. A connection's or a team's own setting for
// it needs no mention, since only a change to that setting or to its audience can matter there.
void Relevance::recheck_for_all(Index object) {
  const Standing& standing = (*scene_)[object];
  const Audience audience = store_->type(object).audience;
  const Index parent = scene_->hierarchy().parent(object);
  const bool shown = standing.visibility == REP_VISIBILITY_SHOWN;
  if ((audience == Audience::Nearby && shown) || (audience == Audience::Everyone && (shown || parent == kNoIndex))) {
    for (const auto& connection : roster_->all()) recheck_for(*connection, object);
    return;
  }
  for (const Watcher& watcher : standing.watchers) recheck_for(*watcher.connection, object);
  if (standing.owner != nullptr) recheck_for(*standing.owner, object);
  if (audience == Audience::Team) {
    for (Connection* member : scene_->members(standing.effective_team())) recheck_for(*member, object);
  } else if (parent != kNoIndex) {
    for (const Watcher& watcher : (*scene_)[parent].watchers) recheck_for(*watcher.connection, object);
  } else {
    space_->announce(object);
  }
}

void Relevance::end_step() {
  for (const Scene::Touch touch : scene_->touched()) {
    if (Connection* connection = roster_->find(touch.connection)) recheck_for(*connection, touch.object);
  }
  scene_->touched().clear();
  std::vector<Index>& objects = scene_->touched_for_all();
  std::ranges::sort(objects);
  objects.erase(std::ranges::unique(objects).begin(), objects.end());
  for (const Index object : objects) {
    if (store_->committed(object)) recheck_for_all(object);
  }
  objects.clear();
  place_viewpoints();
}

void Relevance::place_viewpoints() {
  constexpr std::size_t kBatch = 64;
  const auto& connections = roster_->all();
  settled_.resize(connections.size());
  workers_.for_each(connections.size(), kBatch, [&](std::uint32_t /*worker*/, std::size_t i) {
    // Only within the batch, since the next may be another worker's.
    const std::size_t ahead = std::min(kBatch - i % kBatch, connections.size() - i) - 1;
    if (ahead >= 6) preload(&connections[i + 6]->interest, 3 * kCacheLine);
    if (ahead >= 4) Space::preload_viewpoint(connections[i + 4]->interest);
    if (ahead >= 2) space_->preload_followed(connections[i + 2]->interest);
    Interest& interest = connections[i]->interest;
    settled_[i] = !connections[i]->playing() || (space_->glide_viewpoints(interest) && interest.introduced) ? 1 : 0;
  });
  for (std::size_t i = 0; i < connections.size(); ++i) {
    if (settled_[i] != 0) continue;
    if (!connections[i]->interest.introduced) introduce(*connections[i]);
    space_->place_viewpoints(connections[i]->interest);
  }
  space_->end_step();
  workers_.for_each(connections.size(), kBatch, [&](std::uint32_t /*worker*/, std::size_t i) {
    if (settled_[i] == 0) space_->finish_viewpoints(connections[i]->interest);
  });
}

void Relevance::introduce(Connection& connection) {
  Interest& interest = connection.interest;
  std::vector<Index>& recheck = interest.recheck;
  interest.introduced = true;
  for (const rep_id id : interest.owned.ids) {
    if (id != 0) recheck.push_back(index_of(id));
  }
  recheck.insert(recheck.end(), scene_->distant().begin(), scene_->distant().end());
  for (const auto& [object, entry] : interest.overrides.entries) recheck.push_back(object);
  if (interest.teammates == nullptr) return;
  recheck.insert(recheck.end(), interest.teammates->objects.begin(), interest.teammates->objects.end());
  for (const auto& [object, entry] : interest.teammates->overrides.entries) recheck.push_back(object);
}

void Relevance::apply(Scratch& scratch) {
  for (const Scratch::Watch& watch : scratch.watches) preload(&(*scene_)[watch.object].watchers);
  for (const Scratch::Watch& watch : scratch.watches) preload((*scene_)[watch.object].watchers.data());
  for (const auto& [object, entered, watcher] : scratch.watches) {
    if (!entered) {
      unwatch(watcher, object);
      continue;
    }
    std::vector<Watcher>& watchers = (*scene_)[object].watchers;
    watchers.push_back(watcher);
    note_place(watchers, watchers.size() - 1);
  }
  scratch.watches.clear();
}

// A returning object has no watcher to hear of changes to it. That matters only if children follow it meanwhile.
void Relevance::recheck_returning(Interest& interest) const {
  boost::unordered::erase_if(interest.returning, [&](rep_id id) {
    const Index object = index_of(id);
    if (store_->id(object) != id) return true;
    if (!scene_->hierarchy().children(object).empty()) interest.recheck.push_back(object);
    return false;
  });
}

void Relevance::check_later(Index child, Scratch& scratch) const {
  scratch.children.emplace_back(scene_->hierarchy().rank(child), child);
  std::ranges::push_heap(scratch.children, std::greater());
}

// Objects without a parent are checked first, and then the others in order of rank. So a child needs to look no further
// than at whether its parent is in view, and is checked only if it or that has changed.
void Relevance::update(Connection& connection, Stamp now, Scratch& scratch) const {
  Interest& interest = connection.interest;
  std::vector<Index>& recheck = interest.recheck;
  std::vector<Index>& released = connection.view.released();
  recheck.insert(recheck.end(), released.begin(), released.end());
  released.clear();
  space_->sift_fringe(interest);
  interest.glimpses.forget_older_than(remembered_, now);
  if (!interest.returning.empty()) recheck_returning(interest);
  // An object may have crossed the edges of very many viewpoints, and sorting all of those reports would be slow.
  if (interest.viewpoints.all().size() > 1) drop_repeats(recheck, scratch.seen, store_->capacity());
  // Reports come in an order that depends on the workers, and the order decides the slots.
  std::ranges::sort(recheck);
  recheck.erase(std::ranges::unique(recheck).begin(), recheck.end());
  for (const Index object : recheck) {
    space_->preload(object);
    preload(scene_->address(object), sizeof(Standing));
  }
  const Hierarchy& hierarchy = scene_->hierarchy();
  for (const Index object : recheck) {
    if (!store_->committed(object)) continue;
    if (hierarchy.parent(object) != kNoIndex) {
      check_later(object, scratch);
    } else {
      check(connection, object, kNoIndex, now, scratch);
    }
  }
  recheck.clear();
  for (Index last = kNoIndex; !scratch.children.empty();) {
    std::ranges::pop_heap(scratch.children, std::greater());
    const Index child = scratch.children.back().second;
    scratch.children.pop_back();
    if (std::exchange(last, child) != child) check(connection, child, hierarchy.parent(child), now, scratch);
  }
  merge_into(interest.fringe, scratch.fringe);
}

Override Relevance::override_for(const Connection& connection, Index object) const {
  return (*scene_)[object].overridden.empty() ? Override() : connection.interest.overrides.of(object);
}

// An object enters only within the radius and leaves only well beyond it, so between the two it cannot flicker.
inline Relevance::Judgement Relevance::judge_by_distance(const Connection& connection, Index object) const {
  const Space::Range range = space_->range(connection.interest, object);
  if (range == Space::Range::Within) return {Verdict::In, REP_RELEVANCE_WITHIN_RADIUS, object};
  if (range != Space::Range::Far && connection.view.holds(store_->id(object))) {
    return {Verdict::In, REP_RELEVANCE_WITHIN_MARGIN, object};
  }
  return {range == Space::Range::Near ? Verdict::Fringe : Verdict::Out, REP_RELEVANCE_TOO_FAR, object};
}

inline Relevance::Ruling Relevance::ruling_for(const Connection& connection, Index object) const {
  const Interest& interest = connection.interest;
  if (!(*scene_)[object].overridden.empty()) {
    if (const rep_visibility own = interest.overrides.of(object).visibility; own != REP_VISIBILITY_AUTOMATIC) {
      return {own, REP_RELEVANCE_SHOWN, REP_RELEVANCE_HIDDEN};
    }
    const Override team = interest.teammates != nullptr ? interest.teammates->overrides.of(object) : Override();
    if (team.visibility != REP_VISIBILITY_AUTOMATIC) {
      return {team.visibility, REP_RELEVANCE_SHOWN_TO_TEAM, REP_RELEVANCE_HIDDEN_FROM_TEAM};
    }
  }
  return {(*scene_)[object].visibility, REP_RELEVANCE_SHOWN_TO_ALL, REP_RELEVANCE_HIDDEN_FROM_ALL};
}

// Nothing if the object follows its parent.
inline std::optional<Relevance::Judgement> Relevance::judge_alone(const Connection& connection, Index object,
                                                                  bool has_parent) const {
  const Audience audience = store_->type(object).audience;
  const Sight level = level_of(connection, (*scene_)[object]);
  const Ruling ruling = ruling_for(connection, object);

  if (!admits(audience, level)) return Judgement{Verdict::Out, REP_RELEVANCE_OUTSIDE_AUDIENCE, object};
  if (ruling.visibility == REP_VISIBILITY_HIDDEN) return Judgement{Verdict::Out, ruling.if_hidden, object};
  if (level == Sight::Owner) return Judgement{Verdict::In, REP_RELEVANCE_OWNER, object};
  if (ruling.visibility == REP_VISIBILITY_SHOWN) return Judgement{Verdict::In, ruling.if_shown, object};
  if (has_parent) return std::nullopt;
  if (audience == Audience::Nearby) return judge_by_distance(connection, object);
  return Judgement{Verdict::In, audience == Audience::Team ? REP_RELEVANCE_TEAM : REP_RELEVANCE_EVERYONE, object};
}

Relevance::Judgement Relevance::judge(const Connection& connection, Index object) const {
  for (Index subject = object;;) {
    const Index parent = scene_->hierarchy().parent(subject);
    if (const auto judgement = judge_alone(connection, subject, parent != kNoIndex)) return *judgement;
    subject = parent;
  }
}

Sight Relevance::sight(const Connection& connection, Index object) const {
  const Type& type = store_->type(object);
  const Sight level = level_of(connection, (*scene_)[object]);
  // So that a change of team resends only objects that have team fields.
  return level == Sight::Team && type.visible_to(level) == type.visible_to(Sight::Public) ? Sight::Public : level;
}

void Relevance::check(Connection& connection, Index object, Index parent, Stamp now, Scratch& scratch) const {
  View& view = connection.view;
  Interest& interest = connection.interest;
  const rep_id id = store_->id(object);
  SlotIndex slot = view.find(id);
  const bool held = slot != kNoSlot && !view[slot].has(Slot::kLeaving);
  const bool was_returning = !held && !interest.returning.empty() && interest.returning.erase(id) != 0;
  const auto judgement = judge_alone(connection, object, parent != kNoIndex);
  const bool relevant = judgement ? judgement->verdict == Verdict::In
                                  : view.holds(store_->id(parent)) || interest.returning.contains(store_->id(parent));

  if (judgement && judgement->verdict == Verdict::Fringe &&
      !std::ranges::binary_search(interest.fringe, object, {}, &Fringe::object)) {
    scratch.fringe.push_back(space_->fringe_of(object));
  }
  if (held && relevant) return describe(connection, object, slot);
  if (held) {
    scratch.watches.push_back({object, false, {&connection, slot}});
    if (store_->type(object).history) interest.glimpses.add(id, view.detail(slot).entered, now);
    view.remove(slot, false);
  } else if (relevant && slot != kNoSlot) {
    // It comes back through View::released, and its children need not wait for that.
    interest.returning.insert(id);
  } else if (relevant) {
    slot = view.add(object, id, now);
    if (slot == kNoSlot) return;
    view.detail(slot).type = store_->type(object).index;
    scratch.watches.push_back({object, true, {&connection, slot}});
    describe(connection, object, slot);
  } else if (!was_returning) {
    return;
  }
  for (const Index child : scene_->hierarchy().children(object)) check_later(child, scratch);
}

bool Relevance::saw(const Connection& connection, rep_id id, Stamp then) {
  const View& view = connection.view;
  if (view.holds(id) && view.detail(view.find(id)).entered <= then) return true;
  return connection.interest.glimpses.saw(id, then);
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
  if (!view.contested()) return;
  if (view.deferred().test(slot)) view.wake(slot);
  view.weight(slot) = view.priority(slot) * space_->closeness(connection.interest, object);
}

}  // namespace replicate::impl
