#include "host/scene.h"

namespace replicate::impl {
namespace {

void set_radius(Interest& interest, rep_id follows, std::uint32_t index, const Position& at, float radius) {
  auto found = std::ranges::find_if(interest.viewpoints, [&](const auto& viewpoint) {
    return viewpoint->follows == follows && viewpoint->index == index;
  });
  if (found == interest.viewpoints.end()) {
    if (radius == 0) return;
    found = interest.viewpoints.insert(found, std::make_unique<Viewpoint>(Viewpoint{follows, index, at, 0, {}}));
  }
  if (follows == 0) (*found)->at = at;
  (*found)->radius = radius;
}

}  // namespace

void Scene::add(Index object) {
  standings_.resize(store_->capacity());
  update_distant(object);
  if (distant_.contains(object)) touch(object);
}

void Scene::remove(Index object, const std::vector<std::unique_ptr<Connection>>& connections) {
  set_owner(object, nullptr);
  unlink(object);
  Standing& standing = standings_[object];
  for (const Index child : standing.children) {
    standings_[child].parent = kNoIndex;
    touch(child);
  }
  for (std::size_t i = 0; standing.overrides != 0 && i < connections.size(); ++i) {
    standing.overrides -= static_cast<std::uint32_t>(connections[i]->interest.overrides.erase(object));
  }
  if (standing.by_team)
    team_visibilities_.erase(team_visibilities_.lower_bound({object, 0}),
                             team_visibilities_.lower_bound({object + 1, 0}));
  distant_.erase(object);
  // The list of watchers keeps its memory for the next object here.
  std::vector<Watcher> watchers = std::move(standing.watchers);
  standing = {};
  standing.watchers = std::move(watchers);
}

void Scene::remove(Connection& connection) {
  for (const auto& [object, override] : connection.interest.overrides) --standings_[object].overrides;
  connection.interest.overrides.clear();
  for (const auto& viewpoint : connection.interest.viewpoints) viewpoint->radius = 0;
}

void Scene::touch(Index object, const Connection* connection) {
  touched_.push_back({object, connection != nullptr ? connection->id : 0});
}

void Scene::touch_watchers(Index of, Index object) {
  for (const Watcher& watcher : standings_[of].watchers) touch(object, watcher.connection);
}

void Scene::update_distant(Index object) {
  const Audience audience = store_->type(object).audience;
  if (audience == Audience::Everyone || audience == Audience::Team || standings_[object].by_team ||
      standings_[object].visibility == REP_VISIBILITY_SHOWN) {
    distant_.insert(object);
  } else {
    distant_.erase(object);
  }
}

void Scene::update_viewpoint(Index object, float radius) {
  Connection* owner = standings_[object].owner;
  if (owner != nullptr) set_radius(owner->interest, store_->id(object), 0, {}, radius);
}

void Scene::set_owner(Index object, Connection* owner) {
  Standing& standing = standings_[object];
  if (standing.owner == owner) return;
  const rep_team team = standing.effective_team();
  if (standing.owner != nullptr) {
    standing.ticket = 0;
    update_viewpoint(object, 0);
    standing.owner->interest.owned[standing.owned_at] = 0;
    standing.owner->interest.owned_has_gaps = true;
    touch(object, standing.owner);
  }
  standing.owner = owner;
  if (owner != nullptr) {
    update_viewpoint(object, standing.view_radius);
    standing.owned_at = static_cast<std::uint32_t>(owner->interest.owned.size());
    owner->interest.owned.push_back(store_->id(object));
    touch(object, owner);
  }
  if (standing.effective_team() != team && store_->committed(object) && store_->alive(object)) touch(object);
}

void Scene::close_gaps(Connection& connection) {
  std::vector<rep_id>& owned = connection.interest.owned;
  if (!std::exchange(connection.interest.owned_has_gaps, false)) return;
  std::erase(owned, 0);
  for (std::uint32_t i = 0; i < owned.size(); ++i) standings_[index_of(owned[i])].owned_at = i;
}

void Scene::set_team(Index object, rep_team team) {
  if (std::exchange(standings_[object].team, team) != team && store_->committed(object)) touch(object);
}

void Scene::set_team(Connection& connection, rep_team team) {
  if (std::exchange(connection.interest.team, team) == team) return;
  for (const rep_id id : connection.interest.owned) {
    if (id != 0) touch(index_of(id));
  }
  for (const Index object : distant_) touch(object, &connection);
  for (SlotIndex slot = 0; slot < connection.view.size(); ++slot) {
    if (connection.view.in_use(slot)) touch(connection.view[slot].object, &connection);
  }
}

void Scene::set_group(Index object, std::uint32_t group) {
  if (std::exchange(standings_[object].group, group) != group) touch_watchers(object, object);
}

Override& Scene::override_of(Connection& connection, Index object) {
  const auto [found, added] = connection.interest.overrides.try_emplace(object);
  if (added) ++standings_[object].overrides;
  return found->second;
}

void Scene::set_visibility(Index object, Connection* connection, rep_visibility visibility) {
  rep_visibility& present =
      connection != nullptr ? override_of(*connection, object).visibility : standings_[object].visibility;
  if (std::exchange(present, visibility) == visibility) return;
  update_distant(object);
  touch(object, connection);
}

void Scene::set_team_visibility(Index object, rep_team team, rep_visibility visibility) {
  if (team == 0 || team_visibility(object, team) == visibility) return;
  team_visibilities_[{object, team}] = visibility;
  // That makes it distant, so that it is looked at again for a connection that changes its team.
  standings_[object].by_team = true;
  update_distant(object);
  touch(object);
}

rep_visibility Scene::team_visibility(Index object, rep_team team) const {
  if (!standings_[object].by_team) return REP_VISIBILITY_AUTOMATIC;
  const auto found = team_visibilities_.find({object, team});
  return found != team_visibilities_.end() ? found->second : REP_VISIBILITY_AUTOMATIC;
}

void Scene::set_priority(Index object, Connection* connection, float priority) {
  float& present = connection != nullptr ? override_of(*connection, object).priority : standings_[object].priority;
  if (std::exchange(present, priority) == priority) return;
  if (connection != nullptr) return touch(object, connection);
  touch_watchers(object, object);
}

void Scene::set_view_radius(Index object, float radius) {
  standings_[object].view_radius = radius;
  update_viewpoint(object, radius);
}

void Scene::set_viewpoint(Connection& connection, std::uint32_t index, const Position& at, float radius) {
  set_radius(connection.interest, 0, index, at, radius);
}

Index Scene::named_parent(Index object) const {
  const Type& type = store_->type(object);
  const Variable& variable = type.layout.variables[static_cast<std::size_t>(type.parent)];
  const Index parent = store_->find(load<rep_id>(offset_by(store_->value(object), variable.offset)));
  return parent != kNoIndex && (variable.target == 0 || variable.target == store_->key(parent)) ? parent : kNoIndex;
}

void Scene::unlink(Index object) {
  const Index parent = std::exchange(standings_[object].parent, kNoIndex);
  if (parent == kNoIndex) return;
  std::vector<Index>& children = standings_[parent].children;
  standings_[children.back()].child_at = standings_[object].child_at;
  children[standings_[object].child_at] = children.back();
  children.pop_back();
}

void Scene::read_parent(Index object) {
  const Index parent = named_parent(object);
  if (parent == standings_[object].parent) return;
  unlink(object);
  touch_watchers(object, object);
  if (parent == kNoIndex) return touch(object);
  unlinked_.push_back(store_->id(object));
}

void Scene::link_parents() {
  std::ranges::sort(unlinked_);
  unlinked_.erase(std::ranges::unique(unlinked_).begin(), unlinked_.end());
  std::erase_if(unlinked_, [&](rep_id id) {
    const Index object = store_->find(id);
    const Index parent = object != kNoIndex ? named_parent(object) : kNoIndex;
    if (parent == kNoIndex) return true;
    for (Index above = parent; above != kNoIndex; above = standings_[above].parent) {
      if (above != object) continue;
      touch(object);
      return false;
    }
    standings_[object].parent = parent;
    standings_[object].child_at = static_cast<std::uint32_t>(standings_[parent].children.size());
    standings_[parent].children.push_back(object);
    // Not only for the parent's watchers: it may be relevant to a client that has yet to acknowledge its removal.
    touch(object);
    return true;
  });
}

}  // namespace replicate::impl
