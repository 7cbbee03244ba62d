#include "host/interest/relevance.h"

#include <boost/container/small_vector.hpp>

#include "codec/value/pose.h"

namespace replicate::impl {
namespace {

// To remove a watcher, its place in the object's list must be found. The first so many places are searched. A later
// place is noted in the watcher's view, which costs a cache miss and so is not done for all.
constexpr std::size_t kSearchedWatchers = 8;

FieldAccess level_of(const Connection& connection, const ObjectRules& rules) {
  if (rules.owner == connection.id) return FieldAccess::Owner;
  const rep_team team = connection.interest.team;
  return team != 0 && team == rules.effective_team() ? FieldAccess::Team : FieldAccess::Public;
}

bool admits(Audience audience, FieldAccess level) {
  return audience != Audience::Host && (audience != Audience::Owner || level == FieldAccess::Owner) &&
         (audience != Audience::Team || level != FieldAccess::Public);
}

void note_place(const std::vector<Watcher>& watchers, std::size_t place) {
  if (place < kSearchedWatchers) return;
  watchers[place].connection->view.watcher_at(watchers[place].slot) = static_cast<std::uint32_t>(place);
}

void recheck_for(Connection& connection, Index object) {
  if (connection.interest.introduced && connection.state.in_game()) connection.interest.recheck.push_back(object);
}

// `seen` must be empty, and is left empty.
void drop_repeats(std::vector<Index>& objects, BitSet& seen, std::size_t capacity) {
  seen.reserve(capacity);
  std::erase_if(objects, [&](Index object) {
    const bool repeated = seen.test(object);
    seen.set(object);
    return repeated;
  });
  for (const Index object : objects) seen.reset(object);
}

// Both lists are in rising order of object, and have no object in common. It merges from the back, and empties `added`.
void merge_into(std::vector<BoundaryObject>& boundary, std::vector<BoundaryObject>& added) {
  std::size_t old = boundary.size();
  boundary.resize(old + added.size());
  for (; !added.empty(); added.pop_back()) {
    for (; old != 0 && boundary[old - 1].object > added.back().object; --old) {
      boundary[old + added.size() - 1] = boundary[old - 1];
    }
    boundary[old + added.size() - 1] = added.back();
  }
}

void remove_from_view(Connection& connection, SlotIndex slot, bool destroyed, Stamp now) {
  if (!connection.view[slot].has(Slot::kKnown)) connection.interest.unknown_left = now;
  connection.view.remove(slot, destroyed, now);
}

}  // namespace

// The step that destroys an object may also hide it or move it away, and then its last values are not for this
// connection.
bool Relevance::may_still_see(const Connection& connection, Index object) const {
  for (int ancestors = 0; ancestors <= kMostAncestors; ++ancestors) {
    const Index parent = store_->find_even_destroyed(parent_of(store_->type(object), store_->value(object)));
    if (const auto judgement = judge_alone(connection, object, parent != kNoIndex))
      return judgement->verdict == Verdict::In;
    if (!store_->committed(parent)) return false;
    object = parent;
  }
  return false;
}

void Relevance::keep_last_values(Index object) {
  // One for each schema that needs it.
  boost::container::small_vector<std::shared_ptr<const DestroyedObject>, 2> lasts;
  for (const auto& [connection, slot] : (*visibility_)[object].watchers) {
    View& view = connection->view;
    if (!connection->sending.level_2 || !view[slot].has(Slot::kEverSent)) continue;
    const Stamp base = view[slot].confirmed != 0 ? view[slot].confirmed : view.detail(slot).entered;
    // The stamps have restarted since the client confirmed anything, so no delta is sure to give it all that it lacks.
    if (base == 0) continue;
    const FieldAccess seen = std::min(view[slot].access(), access(*connection, object));
    const Store& store = sent_from(*connection, *store_);
    const Stamp changed = store.record(object).head().changed_for(seen);
    // Motion that has been sent already is sent again only where packets get lost.
    const bool in_flight = changed <= view[slot].sent && seen == FieldAccess::Public &&
                           store.track(object).steady_since <= base && !connection->sending.is_lossy();
    if (changed <= base || in_flight || !may_still_see(*connection, object)) continue;
    lasts.resize(std::max(lasts.size(), schema_number(*connection) + 1));
    std::shared_ptr<const DestroyedObject>& last = lasts[schema_number(*connection)];
    if (!last) last = std::make_shared<DestroyedObject>(store.record(object));
    view.keep_last_values(slot, {last, base, view[slot].confirmed, seen});
  }
}

void Relevance::remove(Index object, Stamp now) {
  std::vector<Watcher>& watchers = (*visibility_)[object].watchers;
  for (const Watcher& watcher : watchers) remove_from_view(*watcher.connection, watcher.slot, true, now);
  watchers.clear();
  if (store_->committed(object)) spatial_index_->remove(object);
  visibility_->remove(object);
}

void Relevance::remove(Connection& connection) {
  const View& view = connection.view;
  for (SlotIndex slot = 0; slot < view.size(); ++slot) {
    if (view.is_present(slot)) unwatch({&connection, slot}, view[slot].object);
  }
  visibility_->remove(connection);
  spatial_index_->remove_viewpoints(connection.interest);
}

void Relevance::unwatch(Watcher watcher, Index object) {
  std::vector<Watcher>& watchers = (*visibility_)[object].watchers;
  const std::span searched = std::span(watchers).first(std::min(watchers.size(), kSearchedWatchers));
  auto place = static_cast<std::size_t>(std::ranges::find(searched, watcher.connection, &Watcher::connection) -
                                        searched.begin());
  if (place == searched.size()) place = watcher.connection->view.watcher_at(watcher.slot);
  watchers[place] = watchers.back();
  note_place(watchers, place);
  watchers.pop_back();
  trim(watchers);
}

void Relevance::depart(Connection& connection) {
  const View& view = connection.view;
  for (SlotIndex slot = 0; slot < view.size(); ++slot) {
    if (view.is_present(slot)) connection.interest.recheck.push_back(view[slot].object);
  }
  // The viewpoints go ahead, since they decide which of the events to those nearby wait for the client.
  spatial_index_->reset_viewpoints(connection.interest, connection.interest.space);
}

void Relevance::arrive(Connection& connection) {
  Interest& interest = connection.interest;
  interest.traveling = false;
  interest.arrived_in = interest.space;
  introduce(connection);
  spatial_index_->reset_viewpoints(interest, interest.space);
  // A parent that is in all spaces has stayed in view, and so does not bring its children in.
  const View& view = connection.view;
  for (SlotIndex slot = 0; slot < view.size(); ++slot) {
    if (!view.is_present(slot)) continue;
    for (const Index child : visibility_->hierarchy().children(view[slot].object)) {
      if ((*visibility_)[child].space == interest.space) interest.recheck.push_back(child);
    }
  }
}

// Has the object checked for every connection in its space, and for those who saw it in another.
void Relevance::recheck_in_space(Index object) {
  const ObjectRules& rules = (*visibility_)[object];
  if (rules.space == 0 || rules.space == REP_ALL_SPACES) {
    for (const auto& connection : connections_->all()) {
      if (rules.is_in(connection->interest.space)) recheck_for(*connection, object);
    }
  } else {
    for (Connection* connection : visibility_->spaces()[rules.space].connections) recheck_for(*connection, object);
  }
  for (const Watcher& watcher : rules.watchers) {
    if (!rules.is_in(watcher.connection->interest.space)) recheck_for(*watcher.connection, object);
  }
}

// Has the object checked for those who see it, and for those whom some rule may now let see it. A connection or a team
// with an override for it is left out, because only a change to that override or to the object's audience or space can
// matter there, and such a change lists them itself.
void Relevance::recheck_for_all(Index object) {
  const ObjectRules& rules = (*visibility_)[object];
  const Audience audience = store_->type(object).audience;
  const Index parent = visibility_->hierarchy().parent(object);
  const bool shown = rules.visibility == REP_VISIBILITY_SHOWN;
  if ((audience == Audience::Nearby && rules.ignores_distance()) ||
      (audience == Audience::Everyone && (shown || parent == kNoIndex))) {
    return recheck_in_space(object);
  }
  for (const Watcher& watcher : rules.watchers) recheck_for(*watcher.connection, object);
  if (Connection* owner = connections_->find(rules.owner)) recheck_for(*owner, object);
  if (audience == Audience::Team) {
    for (Connection* member : visibility_->members(rules.effective_team())) recheck_for(*member, object);
  } else if (parent != kNoIndex) {
    for (const Watcher& watcher : (*visibility_)[parent].watchers) recheck_for(*watcher.connection, object);
  } else {
    spatial_index_->announce(object);
  }
}

void Relevance::end_step() {
  for (const Index object : visibility_->changed_space()) {
    if (store_->committed(object)) spatial_index_->set_space(object, (*visibility_)[object].space);
  }
  visibility_->changed_space().clear();
  for (const VisibilityRules::Recheck recheck : visibility_->rechecks()) {
    if (Connection* connection = connections_->find(recheck.connection)) recheck_for(*connection, recheck.object);
  }
  visibility_->rechecks().clear();
  std::vector<Index>& objects = visibility_->rechecks_for_all();
  std::ranges::sort(objects);
  objects.erase(std::ranges::unique(objects).begin(), objects.end());
  for (const Index object : objects) {
    if (store_->committed(object)) recheck_for_all(object);
  }
  objects.clear();
  place_viewpoints();
}

// Most viewpoints stay within their cells of the grid, and workers move those. The others change the grid, so this
// thread places them afterwards.
void Relevance::place_viewpoints() {
  constexpr std::size_t kBatch = 64;
  const auto& connections = connections_->all();
  placed_.resize(connections.size());
  workers_.for_each(connections.size(), kBatch, [&](std::uint32_t /*worker*/, std::size_t i) {
    // It looks ahead only within this batch, since the next one may be another worker's.
    const std::size_t ahead = std::min(kBatch - i % kBatch, connections.size() - i) - 1;
    if (ahead >= 6) prefetch_memory(&connections[i + 6]->interest, 3 * kCacheLine);
    if (ahead >= 4) SpatialIndex::prefetch_viewpoint(connections[i + 4]->interest);
    if (ahead >= 2) spatial_index_->prefetch_followed(connections[i + 2]->interest);
    Interest& interest = connections[i]->interest;
    placed_[i] =
        !connections[i]->state.in_game() || (spatial_index_->try_move_viewpoints(interest) && interest.introduced) ? 1
                                                                                                                   : 0;
  });
  for (std::size_t i = 0; i < connections.size(); ++i) {
    if (placed_[i] != 0) continue;
    if (!connections[i]->interest.introduced) introduce(*connections[i]);
    spatial_index_->place_viewpoints(connections[i]->interest);
  }
  spatial_index_->end_step();
  workers_.for_each(connections.size(), kBatch, [&](std::uint32_t /*worker*/, std::size_t i) {
    if (placed_[i] == 0) spatial_index_->finish_viewpoints(connections[i]->interest);
  });
}

// Lists what a new player may see without being near it. The grid reports the rest when its viewpoints are placed.
void Relevance::introduce(Connection& connection) {
  Interest& interest = connection.interest;
  std::vector<Index>& recheck = interest.recheck;
  interest.introduced = true;
  for (const rep_id id : interest.owned.ids) {
    if (id != 0) recheck.push_back(index_of(id));
  }
  visibility_->for_always_relevant(interest.space, [&](Index object) { recheck.push_back(object); });
  for (const auto& [object, entry] : interest.overrides.entries) recheck.push_back(object);
  if (interest.teammates == nullptr) return;
  recheck.insert(recheck.end(), interest.teammates->objects.begin(), interest.teammates->objects.end());
  for (const auto& [object, entry] : interest.teammates->overrides.entries) recheck.push_back(object);
}

void Relevance::apply(Scratch& scratch) {
  for (const Scratch::Watch& watch : scratch.watches) prefetch_memory(&(*visibility_)[watch.object].watchers);
  for (const Scratch::Watch& watch : scratch.watches) prefetch_memory((*visibility_)[watch.object].watchers.data());
  for (const auto& [object, entered, watcher] : scratch.watches) {
    if (!entered) {
      unwatch(watcher, object);
      continue;
    }
    std::vector<Watcher>& watchers = (*visibility_)[object].watchers;
    watchers.push_back(watcher);
    note_place(watchers, watchers.size() - 1);
  }
  scratch.watches.clear();
}

// A returning object is not in the view, so changes to its relevance do not reach this connection. That matters only if
// it has children that follow it meanwhile, and then it is checked in every send.
void Relevance::recheck_returning(Interest& interest) const {
  boost::unordered::erase_if(interest.returning, [&](rep_id id) {
    const Index object = index_of(id);
    if (store_->id(object) != id) return true;
    if (!visibility_->hierarchy().children(object).empty()) interest.recheck.push_back(object);
    return false;
  });
}

void Relevance::check_later(Index child, Scratch& scratch) const {
  scratch.children.emplace_back(visibility_->hierarchy().rank(child), child);
  std::ranges::push_heap(scratch.children, std::greater());
}

// Objects without a parent are checked first, and then children in order of rank, so that each comes after its
// ancestors. A child therefore needs only to look at whether its parent is in view, and is checked only if it or that
// has changed.
void Relevance::update(Connection& connection, Stamp now, Scratch& scratch) const {
  Interest& interest = connection.interest;
  std::vector<Index>& recheck = interest.recheck;
  std::vector<Index>& released = connection.view.released();
  recheck.insert(recheck.end(), released.begin(), released.end());
  released.clear();
  spatial_index_->check_boundary(interest);
  interest.past_visibility.forget_older_than(remembered_, now);
  if (!interest.returning.empty()) recheck_returning(interest);
  // An object may have crossed the edges of very many viewpoints, and sorting all of those reports would be slow.
  if (interest.viewpoints.all().size() > 1) drop_repeats(recheck, scratch.seen, store_->capacity());
  // Reports come in an order that depends on the workers. Sorting keeps that from deciding which slot an object gets.
  std::ranges::sort(recheck);
  recheck.erase(std::ranges::unique(recheck).begin(), recheck.end());
  for (const Index object : recheck) {
    spatial_index_->prefetch(object);
    prefetch_memory(visibility_->address(object), sizeof(ObjectRules));
  }
  const Hierarchy& hierarchy = visibility_->hierarchy();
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
  merge_into(interest.boundary, scratch.boundary);
}

Override Relevance::override_for(const Connection& connection, Index object) const {
  return (*visibility_)[object].overridden.empty() ? Override() : connection.interest.overrides.of(object);
}

// An object enters only within the radius and leaves only well beyond it, so between the two it cannot flicker.
inline Relevance::Judgement Relevance::judge_by_distance(const Connection& connection, Index object) const {
  const SpatialIndex::Range range = spatial_index_->range(connection.interest, object);
  if (range == SpatialIndex::Range::Within) return {Verdict::In, REP_RELEVANCE_WITHIN_RADIUS, object};
  if (range != SpatialIndex::Range::Far && connection.view.holds(store_->id(object))) {
    return {Verdict::In, REP_RELEVANCE_WITHIN_MARGIN, object};
  }
  return {range == SpatialIndex::Range::Near ? Verdict::Boundary : Verdict::Out, REP_RELEVANCE_TOO_FAR, object};
}

inline Relevance::Ruling Relevance::ruling_for(const Connection& connection, Index object) const {
  const Interest& interest = connection.interest;
  if (!(*visibility_)[object].overridden.empty()) {
    if (const rep_visibility own = interest.overrides.of(object).visibility; own != REP_VISIBILITY_AUTOMATIC) {
      return {own, REP_RELEVANCE_SHOWN, REP_RELEVANCE_HIDDEN};
    }
    const Override team = interest.teammates != nullptr ? interest.teammates->overrides.of(object) : Override();
    if (team.visibility != REP_VISIBILITY_AUTOMATIC) {
      return {team.visibility, REP_RELEVANCE_SHOWN_TO_TEAM, REP_RELEVANCE_HIDDEN_FROM_TEAM};
    }
  }
  return {(*visibility_)[object].visibility, REP_RELEVANCE_SHOWN_TO_ALL, REP_RELEVANCE_HIDDEN_FROM_ALL};
}

// Applies the rules in their order: space, audience, hidden, owner, shown, parent, distance. Returns nothing if the
// object follows its parent. Whether the client's schema has the type never changes, so that is left to the callers.
inline std::optional<Relevance::Judgement> Relevance::judge_alone(const Connection& connection, Index object,
                                                                  bool has_parent) const {
  const Interest& interest = connection.interest;
  const rep_space space = (*visibility_)[object].space;
  if ((space != interest.arrived_in || interest.traveling) && space != REP_ALL_SPACES) {
    return Judgement{Verdict::Out, space == interest.space ? REP_RELEVANCE_TRAVELING : REP_RELEVANCE_IN_OTHER_SPACE,
                     object};
  }
  const Audience audience = store_->type(object).audience;
  const FieldAccess level = level_of(connection, (*visibility_)[object]);
  const Ruling ruling = ruling_for(connection, object);

  if (!admits(audience, level)) return Judgement{Verdict::Out, REP_RELEVANCE_OUTSIDE_AUDIENCE, object};
  if (ruling.visibility == REP_VISIBILITY_HIDDEN) return Judgement{Verdict::Out, ruling.if_hidden, object};
  if (level == FieldAccess::Owner) return Judgement{Verdict::In, REP_RELEVANCE_OWNER, object};
  if (ruling.visibility == REP_VISIBILITY_SHOWN) return Judgement{Verdict::In, ruling.if_shown, object};
  if (has_parent) return std::nullopt;
  if (audience == Audience::Nearby && space == REP_ALL_SPACES)
    return Judgement{Verdict::In, REP_RELEVANCE_IN_ALL_SPACES, object};
  if (audience == Audience::Nearby) return judge_by_distance(connection, object);
  return Judgement{Verdict::In, audience == Audience::Team ? REP_RELEVANCE_TEAM : REP_RELEVANCE_EVERYONE, object};
}

Relevance::Judgement Relevance::judge(const Connection& connection, Index object) const {
  for (Index subject = object;;) {
    const Type& type = store_->type(subject);
    if (type.audience != Audience::Host && lacks(connection, type))
      return {Verdict::Out, REP_RELEVANCE_NOT_IN_SCHEMA, subject};
    const Index parent = visibility_->hierarchy().parent(subject);
    if (const auto judgement = judge_alone(connection, subject, parent != kNoIndex)) return *judgement;
    subject = parent;
  }
}

FieldAccess Relevance::access(const Connection& connection, Index object) const {
  const Type& type = sent_from(connection, *store_).type(object);
  const FieldAccess level = level_of(connection, (*visibility_)[object]);
  // Without team fields, a teammate's access counts as public. So a change of team resends only the objects that have
  // some.
  return level == FieldAccess::Team && !type.contents.team ? FieldAccess::Public : level;
}

// Judges one object, and adds it to the view or removes it. If its relevance has changed, its children are checked
// later.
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

  if (judgement && judgement->verdict == Verdict::Boundary &&
      !std::ranges::binary_search(interest.boundary, object, {}, &BoundaryObject::object)) {
    scratch.boundary.push_back(spatial_index_->boundary_object(object));
  }
  if (held && relevant) return update_slot(connection, object, slot, now);
  if (held) {
    scratch.watches.push_back({object, false, {&connection, slot}});
    if (store_->type(object).history) interest.past_visibility.add(id, view.detail(slot).entered, now);
    remove_from_view(connection, slot, false, now);
  } else if (relevant && slot != kNoSlot) {
    // Its removal is still on its way. It enters once that is confirmed, through View::released, and its children need
    // not wait.
    interest.returning.insert(id);
  } else if (relevant && !lacks(connection, store_->type(object))) {
    slot = view.add(object, id, now);
    if (slot == kNoSlot) return;
    view.detail(slot).type = sent_from(connection, *store_).type(object).index;
    scratch.watches.push_back({object, true, {&connection, slot}});
    update_slot(connection, object, slot, now);
  } else if (!was_returning) {
    return;
  }
  for (const Index child : visibility_->hierarchy().children(object)) check_later(child, scratch);
}

bool Relevance::saw(const Connection& connection, rep_id id, Stamp then) {
  const View& view = connection.view;
  if (view.holds(id) && view.detail(view.find(id)).entered <= then) return true;
  return connection.interest.past_visibility.saw(id, then);
}

// A child's full update may need a note that its parent is on its way, which keeps the slot on the slow path. If that
// parent may then never arrive, another full update takes the note back.
void Relevance::order_after_parent(Connection& connection, Index object, SlotIndex slot) const {
  View& view = connection.view;
  SlotDetail& detail = view.detail(slot);
  const Index parent = visibility_->hierarchy().parent(object);
  if (parent != kNoIndex && !view[slot].has(Slot::kKnown))
    view.require(slot, std::max(detail.required, detail.entered));
  if (!detail.awaits_parent || (parent != kNoIndex && view.holds(store_->id(parent)))) return;
  detail.awaits_parent = false;
  if (!view[slot].has(Slot::kKnown) || connection.interest.unknown_left >= detail.entered) view.restart(slot);
}

// Copies into the slot what the scheduler needs to know of the object for this connection.
void Relevance::update_slot(Connection& connection, Index object, SlotIndex slot, Stamp now) const {
  View& view = connection.view;
  const ObjectRules& rules = (*visibility_)[object];
  const TypeCodec& type_codec = sent_from(connection, *store_).type_codec(object);
  const Type& original = store_->type(object);
  const bool level_2 = connection.sending.level_2;
  const FieldAccess seen = access(connection, object);
  if (level_2 && view[slot].has(Slot::kEverSent) && view[slot].access() != seen) view.repeat_full(slot, now);
  view.set_access(slot, seen);
  if (level_2 && type_codec.type->parent >= 0) order_after_parent(connection, object, slot);
  if (level_2 && view[slot].has(Slot::kEverSent) && view.detail(slot).group != rules.group) {
    view.detail(slot).regrouped = true;
    view.require(slot, now);
  }
  view.set_group(slot, rules.group);
  const bool predicted = !type_codec.predicted.empty() && (rules.owner == connection.id || view.detail(slot).chosen);
  view.set_predicted(slot, predicted);
  // At wire level 2 every object is atomic. An encoding that predicts sees to that by itself.
  view[slot].set(Slot::kAtomic, level_2 ? !connection.join.encoding->predicts : type_codec.type->atomic);
  view[slot].set(Slot::kRateLimited, original.max_rate > 0 && !predicted);
  view.priority(slot) = original.priority * rules.priority * override_for(connection, object).priority;
  if (!view.contested()) return;
  if (view.postponed().test(slot)) view.wake(slot);
  view.weight(slot) = view.priority(slot) * spatial_index_->closeness(connection.interest, object);
}

}  // namespace replicate::impl
