// What the game has said about who sees what: spaces, owners, teams, parents, groups, showing and hiding, and
// priorities. The game's calls change it during a step. Each change lists the objects that it may affect, and Relevance
// acts on that list when the step ends.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "base/paged_array.h"
#include "host/interest/hierarchy.h"
#include "host/interest/space_members.h"
#include "host/session/connection_table.h"

namespace replicate::impl {

// What the game sets is clamped to these. A priority is never quite 0, so that nothing starves.
constexpr float kLeastPriority = 1e-3F;
constexpr float kMostPriority = 1e6F;
constexpr float kLeastRadius = 1e-6F;
constexpr float kMostRadius = 1e18F;

// A connection that has an object in its view, and the slot that the object has there.
struct Watcher {
  Connection* connection = nullptr;
  SlotIndex slot = 0;
};

// What decides who sees an object, besides its type, position and parent.
struct ObjectRules {
  rep_connection owner = 0;
  rep_team owner_team = 0;                  // A copy of the owner's team, which spares looking the owner up.
  std::array<std::uint32_t, 2> owned_at{};  // Its places in the owner's list of all objects, and in that of its type.
  rep_team team = 0;                        // Its own team. With 0 it is on its owner's.
  rep_team listed_team = 0;                 // The team that has it in Team::objects.
  std::uint32_t group = 0;
  rep_space space = 0;
  rep_visibility visibility = REP_VISIBILITY_AUTOMATIC;
  float priority = 1;
  float view_radius = 0;
  std::uint32_t ticket = 0;            // The request for which its first owner may have predicted its spawn.
  std::uint32_t spawn_index : 31 = 0;  // How many objects of its type were spawned for that request before it.
  // Its owner is at wire level 1, and so predicts from rounded values.
  std::uint32_t owner_rounds : 1 = 0;
  std::vector<Overrides*> overridden;  // The tables that have an entry for it.
  std::vector<Watcher> watchers;

  rep_team effective_team() const { return team != 0 ? team : owner_team; }
  bool is_in(rep_space wanted) const { return space == wanted || space == REP_ALL_SPACES; }
  // Whether it is seen from any distance although its audience is those nearby.
  bool ignores_distance() const { return visibility == REP_VISIBILITY_SHOWN || space == REP_ALL_SPACES; }
};

// A team exists while any of its lists has an entry.
struct Team {
  std::vector<Connection*> members;
  Overrides overrides;
  // The team's objects of which a member sees more than others do.
  boost::unordered_flat_set<Index> objects;
};

class VisibilityRules {
 public:
  // An object to look at again for one connection.
  struct Recheck {
    Index object = 0;
    rep_connection connection = 0;
  };

  VisibilityRules(const Store& store, const ConnectionTable& connections)
      : store_(&store), connections_(&connections) {}

  void add(Index object, rep_space space = 0);
  // The caller must take the object out of the views of its watchers.
  void remove(Index object);
  void remove(Connection& connection);

  // `id` is 0 for no owner. Otherwise it must name a connection that has not been released.
  void set_owner(Index object, rep_connection id);
  void set_team(Index object, rep_team team);
  // Keeps an object that has no owner on the team of its absent user, until `set_owner` is called.
  void set_owner_team(Index object, rep_team team);
  void set_team(Connection& connection, rep_team team);
  void set_group(Index object, std::uint32_t group);
  // In this and `set_priority`, a null connection stands for all.
  void set_visibility(Index object, Connection* connection, rep_visibility visibility);
  void set_team_visibility(Index object, rep_team team, rep_visibility visibility);
  void set_priority(Index object, Connection* connection, float priority);
  void set_view_radius(Index object, float radius);
  // These two are as rep_world_set_space and rep_world_travel, but for what Travels does with the client.
  void set_space(Index object, rep_space space);
  void set_space(Connection& connection, rep_space space);
  // Moves an object without its descendants.
  void set_space_alone(Index object, rep_space space);

  // Call it when the object's parent field may have changed. `link_parents` then makes the new links, at the end of the
  // step. A link that would close a loop is left out, and is tried again when other links change. With
  // `move_children`, each child that is linked moves to its parent's space.
  void read_parent(Index object);
  void link_parents(bool move_children);
  // Compacts the owners' lists. Call it at the end of a step, when no loop of the game is going through one.
  void close_gaps();

  ObjectRules& operator[](Index object) { return rules_[object]; }
  const ObjectRules& operator[](Index object) const { return rules_[object]; }
  // Only for prefetching, since it may be null or point to what a dead object left.
  const ObjectRules* address(Index object) const { return rules_.find(object); }
  const Connection* owner_of(Index object) const { return connections_->find(rules_[object].owner); }
  const Hierarchy& hierarchy() const { return hierarchy_; }
  // The objects whose link was left out. Some may have been destroyed or given other parents since.
  const std::vector<rep_id>& looping() const { return looping_; }
  std::span<Connection* const> members(rep_team team) const;
  const SpaceMembers& spaces() const { return spaces_; }
  // Calls visit(object) for each object that a connection in this space may see without being near it.
  template <class Visit>
  void for_always_relevant(rep_space space, Visit visit) const {
    for (const rep_space each : {space, rep_space{REP_ALL_SPACES}})
      std::ranges::for_each(spaces_[each].always_relevant, visit);
  }
  // The objects whose space has changed in this step, some perhaps more than once. Relevance clears the list.
  std::vector<Index>& changed_space() { return changed_space_; }
  std::vector<Recheck>& rechecks() { return rechecks_; }
  // Objects to look at again for all who see them or may now do so.
  std::vector<Index>& rechecks_for_all() { return rechecks_for_all_; }
  void trim() { trim_scratch(rechecks_, rechecks_for_all_, changed_space_, gapped_, unlinked_, looping_); }

 private:
  void recheck(Index object, const Connection* connection = nullptr);
  void recheck_for_watchers(Index object);
  void recheck_for_overrides(Index object);
  void recheck_team_objects(const Connection& connection);
  void update_always_relevant(Index object);
  void update_viewpoint(Index object, float radius);
  std::array<OwnedList*, 2> owned_lists(Connection& owner, Index object);
  void close_gaps(OwnedList& list, std::size_t which);
  void update_team(Index object);
  Team& team_named(rep_team team);
  void erase_if_unused(rep_team team);
  void leave_team(Connection& connection);
  void set_override(Overrides& overrides, Index object, Override wanted);
  Index named_parent(Index object) const;

  const Store* store_;
  const ConnectionTable* connections_;
  PagedArray<ObjectRules, 256> rules_;
  Hierarchy hierarchy_;
  boost::unordered_flat_map<rep_team, std::unique_ptr<Team>> teams_;
  SpaceMembers spaces_;
  std::vector<Index> changed_space_;
  std::vector<Recheck> rechecks_;
  std::vector<Index> rechecks_for_all_;
  // The owners and types whose lists are mostly gaps.
  std::vector<std::pair<rep_connection, std::uint16_t>> gapped_;
  std::vector<rep_id> unlinked_;  // Objects that name a new parent.
  std::vector<rep_id> looping_;   // The objects whose link would have closed a loop.
  bool links_removed_ = false;    // A link was removed in this step, so such a loop may have opened.
};

}  // namespace replicate::impl
