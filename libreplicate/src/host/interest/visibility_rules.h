#pragma once

#include <memory>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "base/paged_array.h"
#include "host/interest/hierarchy.h"
#include "host/session/connection_table.h"

namespace replicate::impl {

struct Watcher {
  Connection* connection = nullptr;
  SlotIndex slot = 0;
};

// What decides who sees an object, besides its type, position and parent.
struct ObjectRules {
  rep_connection owner = 0;
  rep_team owner_team = 0;                  // A copy of the owner's team, which spares looking the owner up.
  std::array<std::uint32_t, 2> owned_at{};  // Its places in the owner's lists: that of all, and that of its type.
  rep_team team = 0;
  rep_team listed_team = 0;  // The one that has it among its objects.
  std::uint32_t group = 0;
  rep_visibility visibility = REP_VISIBILITY_AUTOMATIC;
  float priority = 1;
  float view_radius = 0;
  std::uint32_t ticket = 0;            // Of its first owner's message, for which that may have predicted it.
  std::vector<Overrides*> overridden;  // The tables that have an entry for it.
  std::vector<Watcher> watchers;

  rep_team effective_team() const { return team != 0 ? team : owner_team; }
};

// It exists while any of its lists has an entry.
struct Team {
  std::vector<Connection*> members;
  Overrides overrides;
  boost::unordered_flat_set<Index> objects;  // Those on the team of which a member sees more than others do.
};

// The game's word on who sees what. Each change is listed, for Relevance to act on when the step ends.
class VisibilityRules {
 public:
  // An object to look at again for one connection.
  struct Touch {
    Index object = 0;
    rep_connection connection = 0;
  };

  VisibilityRules(const Store& store, const ConnectionTable& connections)
      : store_(&store), connections_(&connections) {}

  void add(Index object);
  // Leaves the watchers to the caller.
  void remove(Index object);
  void remove(Connection& connection);

  void set_owner(Index object, rep_connection id);
  void set_team(Index object, rep_team team);
  void set_team(Connection& connection, rep_team team);
  void set_group(Index object, std::uint32_t group);
  void set_visibility(Index object, Connection* connection, rep_visibility visibility);
  void set_team_visibility(Index object, rep_team team, rep_visibility visibility);
  void set_priority(Index object, Connection* connection, float priority);
  void set_view_radius(Index object, float radius);

  // Follows the object's parent field. A link that would close a loop is left out, and tried again when others change.
  void read_parent(Index object);
  void link_parents();
  void close_gaps();

  ObjectRules& operator[](Index object) { return rules_[object]; }
  const ObjectRules& operator[](Index object) const { return rules_[object]; }
  // For hints: it may be null, or what a dead object left.
  const ObjectRules* address(Index object) const { return rules_.find(object); }
  const Hierarchy& hierarchy() const { return hierarchy_; }
  std::span<Connection* const> members(rep_team team) const;
  // Objects that any connection may see without being near.
  const boost::unordered_flat_set<Index>& distant() const { return distant_; }
  std::vector<Touch>& touched() { return touched_; }
  // Objects to look at again for all who see them or may now do so.
  std::vector<Index>& touched_for_all() { return touched_for_all_; }
  void trim() { trim_scratch(touched_, touched_for_all_, gapped_, unlinked_, looping_); }

 private:
  void touch(Index object, const Connection* connection = nullptr);
  void touch_watchers(Index object);
  void touch_team_objects(const Connection& connection);
  void update_distant(Index object);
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
  boost::unordered_flat_set<Index> distant_;
  std::vector<Touch> touched_;
  std::vector<Index> touched_for_all_;
  std::vector<std::pair<rep_connection, std::uint16_t>> gapped_;  // Owners and types with a list that is mostly gaps.
  std::vector<rep_id> unlinked_;                                  // Objects that name a new parent.
  std::vector<rep_id> looping_;                                   // Those whose link would have closed a loop.
  bool links_removed_ = false;                                    // In this step, so that such a loop may have opened.
};

}  // namespace replicate::impl
