#include "host/saves/users.h"

#include <algorithm>

#include "host/saves/contents.h"

namespace replicate::impl {
namespace {

bool has_nothing(const SavedUser& user) {
  return user.team == 0 && user.space == 0 && user.owned.empty() && user.overrides.empty();
}

}  // namespace

bool Users::has_claimed(const Connection& connection) const {
  const auto found = claimants_.find(connection.join.identity.user);
  return found != claimants_.end() && found->second.last == connection.id;
}

// With `keep_owned` a user has one connection at a time. One that has been taken over counts as having no user.
std::string_view Users::user_of(const Connection& connection) const {
  return !keep_owned_ || has_claimed(connection) ? connection.join.identity.user : std::string_view();
}

std::string_view Users::user_of(Index object) const {
  if (const Connection* owner = visibility_->owner_of(object)) return user_of(*owner);
  const auto found = kept_for_.find(object);
  return found != kept_for_.end() ? found->second->first : std::string_view();
}

// The connection travels before it owns the objects, so that each of those stays in the space where it was.
void Users::claim(Connection& connection) {
  const std::string& key = connection.join.identity.user;
  if (key.empty() || has_claimed(connection)) return;
  Claimant& claimant = claimants_[key];
  if (Connection* earlier = connections_->find(claimant.last); earlier != nullptr && keep_owned_) {
    keep(*earlier);
    if (earlier->state.has_joined()) claimant.joined = earlier->id;
  }
  claimant.last = connection.id;
  const auto kept = kept_.find(key);
  if (kept == kept_.end()) return;
  const SavedUser user = take(kept);
  visibility_->set_team(connection, user.team);
  travels_->begin(connection, user.space);
  for (const Index object : user.owned) visibility_->set_owner(object, connection.id);
  for (const saved::Override& each : user.overrides) {
    visibility_->set_visibility(each.object(), &connection, static_cast<rep_visibility>(each.visibility()));
    visibility_->set_priority(each.object(), &connection, each.priority());
  }
}

void Users::set_user(Connection& connection, std::string key) {
  std::string& user = connection.join.identity.user;
  if (user != key && has_claimed(connection)) give_up(connection, true);
  user = std::move(key);
  claim(connection);
}

// A connection that is refused has not left the game, so its user must lose nothing by it.
void Users::release(Connection& connection) {
  if (claimants_.empty() || !has_claimed(connection)) return;
  give_up(connection, keep_owned_ || !connection.state.has_joined());
}

void Users::give_up(Connection& connection, bool keep_share) {
  if (keep_share) keep(connection);
  const std::string& key = connection.join.identity.user;
  Connection* earlier = connection.state.has_joined() ? nullptr : connections_->find(claimants_.at(key).joined);
  claimants_.erase(key);
  trim_table(claimants_);
  if (earlier != nullptr && earlier->state.in_game() && earlier->join.identity.user == key) claim(*earlier);
}

void Users::keep(Connection& connection) {
  const SavedUser user = describe(connection);
  for (const Index object : user.owned) visibility_->set_owner(object, 0);
  restore(user);
}

void Users::destroy_unclaimable() {
  if (kept_.empty() || !kept_.begin()->first.empty()) return;
  for (const Index object : take(kept_.begin()).owned) store_->destroy(object);
}

SavedUser Users::take(Kept::iterator kept) {
  SavedUser user = describe(*kept);
  for (const rep_id id : kept->second.owned) {
    const auto found = kept_for_.find(index_of(id));
    if (found != kept_for_.end() && found->second == &*kept) kept_for_.erase(found);
  }
  trim_table(kept_for_);
  kept_.erase(kept);
  return user;
}

void Users::restore(const SavedUser& user) {
  if (has_nothing(user)) return;
  Kept::value_type& kept = *kept_.try_emplace(user.key).first;
  Share& share = kept.second;
  if (user.team != 0) share.team = user.team;
  if (user.space != 0) share.space = user.space;
  for (const Index object : user.owned) {
    if (!store_->alive(object)) continue;
    share.owned.push_back(store_->id(object));
    kept_for_[object] = &kept;
    visibility_->set_owner_team(object, share.team);
  }
  for (const saved::Override& each : user.overrides) {
    if (!store_->alive(each.object())) continue;
    share.overrides.emplace_back(store_->id(each.object()),
                                 Override{static_cast<rep_visibility>(each.visibility()), each.priority()});
  }
}

SavedUser Users::describe(const Connection& connection) const {
  const Interest& interest = connection.interest;
  SavedUser user{std::string(user_of(connection))};
  user.owned.reserve(interest.owned.ids.size());
  for (const rep_id id : interest.owned.ids) {
    if (store_->find(id) != kNoIndex) user.owned.push_back(index_of(id));
  }
  if (user.key.empty()) return user;
  user.team = interest.team;
  user.space = interest.space;
  for (const auto& [object, entry] : interest.overrides.entries) {
    if (store_->alive(object)) user.overrides.emplace_back(object, entry.value.visibility, entry.value.priority);
  }
  // The order of a hash table differs between platforms, and a save must not.
  std::ranges::sort(user.overrides, {}, &saved::Override::object);
  return user;
}

SavedUser Users::describe(const Kept::value_type& kept) const {
  const Share& share = kept.second;
  SavedUser user{kept.first, share.team, share.space};
  for (const rep_id id : share.owned) {
    const auto found = kept_for_.find(store_->find(id));
    if (found != kept_for_.end() && found->second == &kept) user.owned.push_back(index_of(id));
  }
  for (const auto& [id, value] : share.overrides) {
    if (store_->find(id) != kNoIndex) user.overrides.emplace_back(index_of(id), value.visibility, value.priority);
  }
  return user;
}

std::vector<SavedUser> Users::save() const {
  std::vector<SavedUser> users;
  users.reserve(kept_.size() + connections_->all().size());
  for (const Kept::value_type& kept : kept_) users.push_back(describe(kept));
  for (const auto& connection : connections_->all()) {
    if (!connection->state.released()) users.push_back(describe(*connection));
  }
  std::erase_if(users, has_nothing);
  return users;
}

}  // namespace replicate::impl
