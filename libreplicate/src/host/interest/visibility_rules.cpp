#include "host/interest/visibility_rules.h"

#include "codec/value/pose.h"

namespace replicate::impl {

void VisibilityRules::add(Index object, rep_space space) {
  rules_.add(object).space = space;
  spaces_.move(object, 0, space);
  update_always_relevant(object);
  if (store_->type(object).audience == Audience::Everyone || space == REP_ALL_SPACES) recheck(object);
}

void VisibilityRules::remove(Index object) {
  ObjectRules& rules = rules_[object];
  rules.team = 0;
  set_owner(object, 0);
  update_team(object);
  links_removed_ = links_removed_ || hierarchy_.parent(object) != kNoIndex || !hierarchy_.children(object).empty();
  hierarchy_.unlink(object);
  while (!hierarchy_.children(object).empty()) {
    const Index child = hierarchy_.children(object).back();
    hierarchy_.unlink(child);
    recheck(child);
  }
  while (!rules.overridden.empty()) set_override(*rules.overridden.back(), object, {});
  spaces_.set_always_relevant(object, rules.space, false);
  spaces_.move(object, rules.space, 0);
  // The list of watchers keeps a little memory for the next object here.
  std::vector<Watcher> watchers = std::move(rules.watchers);
  impl::trim(watchers);
  rules = {};
  rules.watchers = std::move(watchers);
  rules_.remove(object);
}

void VisibilityRules::remove(Connection& connection) {
  Overrides& overrides = connection.interest.overrides;
  std::vector<Index> objects;
  for (const auto& [object, entry] : overrides.entries) objects.push_back(object);
  for (const Index object : objects) set_override(overrides, object, {});
  leave_team(connection);
  spaces_.move(connection, std::exchange(connection.interest.space, 0), 0);
}

void VisibilityRules::recheck(Index object, const Connection* connection) {
  if (connection == nullptr) return rechecks_for_all_.push_back(object);
  rechecks_.push_back({object, connection->id});
}

void VisibilityRules::recheck_for_watchers(Index object) {
  for (const Watcher& watcher : rules_[object].watchers) recheck(object, watcher.connection);
}

void VisibilityRules::recheck_for_overrides(Index object) {
  for (const Overrides* overrides : rules_[object].overridden) {
    if (overrides->connection != 0) rechecks_.push_back({object, overrides->connection});
    for (const Connection* member : members(overrides->team)) recheck(object, member);
  }
}

void VisibilityRules::update_always_relevant(Index object) {
  const Audience audience = store_->type(object).audience;
  const ObjectRules& rules = rules_[object];
  spaces_.set_always_relevant(
      object, rules.space,
      audience == Audience::Everyone || (audience == Audience::Nearby && rules.ignores_distance()));
}

void VisibilityRules::update_viewpoint(Index object, float radius) {
  Connection* owner = connections_->find_even_released(rules_[object].owner);
  if (owner == nullptr) return;
  const bool is_there = rules_[object].is_in(owner->interest.space);
  owner->interest.viewpoints.set(owner->id, store_->id(object), 0, {}, is_there ? radius : 0);
}

std::array<OwnedList*, 2> VisibilityRules::owned_lists(Connection& owner, Index object) {
  return {&owner.interest.owned, &owner.interest.owned_by_type[store_->type(object).index]};
}

void VisibilityRules::set_owner(Index object, rep_connection id) {
  ObjectRules& rules = rules_[object];
  if (rules.owner == id && (id != 0 || rules.owner_team == 0)) return;
  if (Connection* previous = connections_->find_even_released(rules.owner)) {
    rules.ticket = 0;
    update_viewpoint(object, 0);
    const auto lists = owned_lists(*previous, object);
    for (std::size_t i = 0; i < 2; ++i) {
      lists[i]->ids[rules.owned_at[i]] = 0;
      ++lists[i]->gaps;
      if (lists[i]->is_mostly_gaps()) gapped_.emplace_back(rules.owner, store_->type(object).index);
    }
    recheck(object, previous);
  }
  Connection* owner = connections_->find(id);
  rules.owner = id;
  rules.owner_team = owner != nullptr ? owner->interest.team : 0;
  rules.owner_rounds = owner != nullptr && owner->join.level == 1 ? 1 : 0;
  if (owner != nullptr) {
    update_viewpoint(object, rules.view_radius);
    const auto lists = owned_lists(*owner, object);
    for (std::size_t i = 0; i < 2; ++i) {
      rules.owned_at[i] = static_cast<std::uint32_t>(lists[i]->ids.size());
      lists[i]->ids.push_back(store_->id(object));
    }
    recheck(object, owner);
  }
  update_team(object);
}

// A list is compacted only once it is mostly gaps, so that giving up one object of many stays cheap. `which` is the
// list's place in ObjectRules::owned_at.
void VisibilityRules::close_gaps(OwnedList& list, std::size_t which) {
  if (!list.is_mostly_gaps()) return;
  list.gaps = 0;
  std::erase(list.ids, 0);
  impl::trim(list.ids);
  for (std::uint32_t i = 0; i < list.ids.size(); ++i) rules_[index_of(list.ids[i])].owned_at[which] = i;
}

void VisibilityRules::close_gaps() {
  for (const auto& [id, type] : gapped_) {
    Connection* owner = connections_->find_even_released(id);
    if (owner == nullptr) continue;
    close_gaps(owner->interest.owned, 0);
    close_gaps(owner->interest.owned_by_type[type], 1);
  }
  gapped_.clear();
}

Team& VisibilityRules::team_named(rep_team team) {
  std::unique_ptr<Team>& found = teams_[team];
  if (!found) found = std::make_unique<Team>(Team{{}, {.team = team}, {}});
  return *found;
}

void VisibilityRules::erase_if_unused(rep_team team) {
  const Team& found = *teams_.at(team);
  if (!found.members.empty() || !found.overrides.entries.empty() || !found.objects.empty()) return;
  teams_.erase(team);
  trim_table(teams_);
}

std::span<Connection* const> VisibilityRules::members(rep_team team) const {
  const auto found = teams_.find(team);
  return found != teams_.end() ? std::span(found->second->members) : std::span<Connection* const>();
}

// Moves the object to the list of the team that it is now on, if being on its team makes any difference.
void VisibilityRules::update_team(Index object) {
  const Type& type = store_->type(object);
  if (type.audience != Audience::Team && !type.contents.team) return;
  ObjectRules& rules = rules_[object];
  const rep_team team = rules.effective_team();
  const rep_team before = std::exchange(rules.listed_team, team);
  if (before == team) return;
  if (before != 0) {
    team_named(before).objects.erase(object);
    trim_table(team_named(before).objects);
    erase_if_unused(before);
  }
  if (team != 0) team_named(team).objects.insert(object);
  if (type.audience == Audience::Team) return recheck(object);
  // It is listed even if nobody sees it, for the world's observers.
  rechecks_.push_back({object, 0});
  recheck_for_watchers(object);
}

void VisibilityRules::set_team(Index object, rep_team team) {
  rules_[object].team = team;
  update_team(object);
}

void VisibilityRules::set_owner_team(Index object, rep_team team) {
  rules_[object].owner_team = team;
  update_team(object);
}

void VisibilityRules::recheck_team_objects(const Connection& connection) {
  const Team* team = connection.interest.teammates;
  if (team == nullptr) return;
  for (const Index object : team->objects) recheck(object, &connection);
  for (const auto& [object, entry] : team->overrides.entries) recheck(object, &connection);
}

void VisibilityRules::leave_team(Connection& connection) {
  Team* const team = std::exchange(connection.interest.teammates, nullptr);
  if (team == nullptr) return;
  team->members.back()->interest.member_at = connection.interest.member_at;
  team->members[connection.interest.member_at] = team->members.back();
  team->members.pop_back();
  erase_if_unused(connection.interest.team);
}

void VisibilityRules::set_team(Connection& connection, rep_team team) {
  Interest& interest = connection.interest;
  if (interest.team == team) return;
  recheck_team_objects(connection);
  leave_team(connection);
  interest.team = team;
  if (team != 0) {
    interest.teammates = &team_named(team);
    interest.member_at = static_cast<std::uint32_t>(interest.teammates->members.size());
    interest.teammates->members.push_back(&connection);
  }
  recheck_team_objects(connection);
  for (const rep_id id : interest.owned.ids) {
    if (id == 0) continue;
    rules_[index_of(id)].owner_team = team;
    update_team(index_of(id));
  }
}

void VisibilityRules::set_group(Index object, std::uint32_t group) {
  if (std::exchange(rules_[object].group, group) != group) recheck_for_watchers(object);
}

// Sets one entry of a table. An override with only default values has no entry, and a team that is left with nothing is
// erased.
void VisibilityRules::set_override(Overrides& overrides, Index object, Override wanted) {
  std::vector<Overrides*>& tables = rules_[object].overridden;
  const auto [found, added] =
      overrides.entries.try_emplace(object, Overrides::Entry{{}, static_cast<std::uint32_t>(tables.size())});
  if (added) tables.push_back(&overrides);
  found->second.value = wanted;
  if (wanted != Override()) return;
  const std::uint32_t place = found->second.listed_at;
  tables.back()->entries.at(object).listed_at = place;
  tables[place] = tables.back();
  tables.pop_back();
  impl::trim(tables);
  overrides.entries.erase(found);
  trim_table(overrides.entries);
  if (overrides.team != 0) erase_if_unused(overrides.team);
}

void VisibilityRules::set_visibility(Index object, Connection* connection, rep_visibility visibility) {
  if (connection != nullptr) {
    Override wanted = connection->interest.overrides.of(object);
    if (std::exchange(wanted.visibility, visibility) == visibility) return;
    connection->interest.overrides.connection = connection->id;
    set_override(connection->interest.overrides, object, wanted);
  } else {
    if (std::exchange(rules_[object].visibility, visibility) == visibility) return;
    update_always_relevant(object);
  }
  recheck(object, connection);
}

void VisibilityRules::set_team_visibility(Index object, rep_team team, rep_visibility visibility) {
  if (team == 0) return;
  Team& found = team_named(team);
  if (found.overrides.of(object).visibility == visibility) return erase_if_unused(team);
  for (const Connection* member : found.members) recheck(object, member);
  set_override(found.overrides, object, {visibility});
}

void VisibilityRules::set_priority(Index object, Connection* connection, float priority) {
  if (connection == nullptr) {
    if (std::exchange(rules_[object].priority, priority) != priority) recheck_for_watchers(object);
    return;
  }
  Override wanted = connection->interest.overrides.of(object);
  if (std::exchange(wanted.priority, priority) == priority) return;
  set_override(connection->interest.overrides, object, wanted);
  recheck(object, connection);
}

void VisibilityRules::set_view_radius(Index object, float radius) {
  rules_[object].view_radius = radius;
  update_viewpoint(object, radius);
}

void VisibilityRules::set_space_alone(Index object, rep_space space) {
  ObjectRules& rules = rules_[object];
  if (rules.space == space) return;
  spaces_.set_always_relevant(object, rules.space, false);
  spaces_.move(object, std::exchange(rules.space, space), space);
  update_always_relevant(object);
  if (rules.view_radius != 0) update_viewpoint(object, rules.view_radius);
  changed_space_.push_back(object);
  recheck(object);
  recheck_for_overrides(object);
}

// The hierarchy has the links of the last step, so a child that names another parent by now stays where it is.
void VisibilityRules::set_space(Index object, rep_space space) {
  boost::container::small_vector<Index, 8> waiting{object};
  while (!waiting.empty()) {
    const Index next = waiting.back();
    waiting.pop_back();
    if (rules_[next].space == space) continue;
    set_space_alone(next, space);
    if (space == REP_ALL_SPACES) return;
    for (const Index child : hierarchy_.children(next)) {
      if (named_parent(child) == next) waiting.push_back(child);
    }
  }
}

void VisibilityRules::set_space(Connection& connection, rep_space space) {
  spaces_.move(connection, std::exchange(connection.interest.space, space), space);
  for (const rep_id id : connection.interest.owned.ids) {
    const Index object = store_->find(id);
    if (object == kNoIndex || rules_[object].space == REP_ALL_SPACES) continue;
    set_space(object, space);
    // It may have been there before its owner.
    update_viewpoint(object, rules_[object].view_radius);
  }
}

Index VisibilityRules::named_parent(Index object) const {
  const Type& type = store_->type(object);
  const Index parent = store_->find(parent_of(type, store_->value(object)));
  return parent != kNoIndex && may_be_parent(type, store_->type(parent)) ? parent : kNoIndex;
}

void VisibilityRules::read_parent(Index object) {
  const Index parent = named_parent(object);
  if (parent == hierarchy_.parent(object)) return;
  links_removed_ = links_removed_ || hierarchy_.parent(object) != kNoIndex;
  hierarchy_.unlink(object);
  recheck(object);
  if (parent != kNoIndex) unlinked_.push_back(store_->id(object));
}

void VisibilityRules::link_parents(bool move_children) {
  if (std::exchange(links_removed_, false) || !unlinked_.empty()) {
    unlinked_.insert(unlinked_.end(), looping_.begin(), looping_.end());
    looping_.clear();
  }
  std::ranges::sort(unlinked_);
  unlinked_.erase(std::ranges::unique(unlinked_).begin(), unlinked_.end());
  for (const rep_id id : unlinked_) {
    const Index object = store_->find(id);
    const Index parent = object != kNoIndex ? named_parent(object) : kNoIndex;
    if (parent == kNoIndex) continue;
    if (hierarchy_.link(object, parent)) {
      recheck(object);
      if (move_children && rules_[parent].space != REP_ALL_SPACES) set_space(object, rules_[parent].space);
    } else {
      looping_.push_back(id);
    }
  }
  unlinked_.clear();
}

}  // namespace replicate::impl
