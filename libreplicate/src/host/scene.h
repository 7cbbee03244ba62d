#pragma once

#include <map>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "host/connection.h"

namespace replicate::impl {

struct Watcher {
  Connection* connection = nullptr;
  SlotIndex slot = 0;
};

// What decides who sees an object, besides its type and position.
struct Standing {
  Connection* owner = nullptr;
  std::uint32_t owned_at = 0;  // Its place in the owner's list.
  rep_team team = 0;
  std::uint32_t group = 0;
  rep_visibility visibility = REP_VISIBILITY_AUTOMATIC;
  bool by_team = false;  // Some team has a visibility of its own for it.
  float priority = 1;
  float view_radius = 0;
  std::uint32_t ticket = 0;  // Of its first owner's message, for which that may have predicted it.
  Index parent = kNoIndex;
  std::uint32_t child_at = 0;   // Its place among the parent's children.
  std::uint32_t overrides = 0;  // How many connections have one for it.
  std::vector<Index> children;
  std::vector<Watcher> watchers;

  rep_team effective_team() const { return team != 0 || owner == nullptr ? team : owner->interest.team; }
};

// The game's word on who sees what. Each change is listed, for Relevance to act on when the step ends.
class Scene {
 public:
  // An object to look at again: for one connection, or with 0 for all.
  struct Touch {
    Index object = 0;
    rep_connection connection = 0;
  };

  explicit Scene(const Store& store) : store_(&store) {}

  void add(Index object);
  // Leaves the watchers to the caller.
  void remove(Index object, const std::vector<std::unique_ptr<Connection>>& connections);
  void remove(Connection& connection);

  void set_owner(Index object, Connection* owner);
  void set_team(Index object, rep_team team);
  void set_team(Connection& connection, rep_team team);
  void set_group(Index object, std::uint32_t group);
  void set_visibility(Index object, Connection* connection, rep_visibility visibility);
  void set_team_visibility(Index object, rep_team team, rep_visibility visibility);
  rep_visibility team_visibility(Index object, rep_team team) const;
  void set_priority(Index object, Connection* connection, float priority);
  void set_view_radius(Index object, float radius);
  static void set_viewpoint(Connection& connection, std::uint32_t index, const Position& at, float radius);

  // Follows the object's parent field. A link that would close a loop is left out, and tried again in later steps.
  void read_parent(Index object);
  void link_parents();
  void close_gaps(Connection& connection);

  Standing& operator[](Index object) { return standings_[object]; }
  const Standing& operator[](Index object) const { return standings_[object]; }
  // Objects that a connection may see without owning them or being near.
  const boost::unordered_flat_set<Index>& distant() const { return distant_; }
  std::vector<Touch>& touched() { return touched_; }

 private:
  void touch(Index object, const Connection* connection = nullptr);
  void touch_watchers(Index of, Index object);
  void update_distant(Index object);
  void update_viewpoint(Index object, float radius);
  Override& override_of(Connection& connection, Index object);
  Index named_parent(Index object) const;
  void unlink(Index object);

  const Store* store_;
  std::vector<Standing> standings_;
  boost::unordered_flat_set<Index> distant_;
  std::map<std::pair<Index, rep_team>, rep_visibility> team_visibilities_;
  std::vector<Touch> touched_;
  std::vector<rep_id> unlinked_;
};

}  // namespace replicate::impl
