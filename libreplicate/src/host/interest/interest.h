// What the host keeps for one connection in order to decide which objects are relevant to it. The game's calls change
// it during a step, through VisibilityRules. Relevance and SpatialIndex then bring the connection's view up to date
// from it at the start of each send.
#pragma once

#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <replicate/c/world.h>

#include "host/interest/past_visibility.h"
#include "host/interest/viewpoints.h"

namespace replicate::impl {

struct GridSet;
struct Team;

// The visibility and priority that the game has set for one object, for one connection or one team.
struct Override {
  rep_visibility visibility = REP_VISIBILITY_AUTOMATIC;
  float priority = 1;

  bool operator==(const Override&) const = default;
};

// All the overrides of one connection or one team.
struct Overrides {
  struct Entry {
    Override value;
    std::uint32_t listed_at = 0;  // The place of this table in the object's ObjectRules::overridden.
  };

  Override of(Index object) const {
    const auto found = entries.find(object);
    return found != entries.end() ? found->second.value : Override();
  }

  rep_team team = 0;              // 0 if the table is a connection's.
  rep_connection connection = 0;  // It is set once a connection's table has had a visibility.
  boost::unordered_flat_map<Index, Entry> entries = {};
};

// An object just outside a connection's view: the grid counts it as near, but it is not yet within a radius. The grid
// will not report it again, so its true distance is measured whenever it or a viewpoint moves. Most such objects stand
// still, and for those this copy of the position saves a cache miss.
struct BoundaryObject {
  Index object = 0;
  float radius = 0;  // The radius of its type, or 0 if the viewpoint's applies.
  Position at{};
};

// Objects in the order in which a connection came to own them.
struct OwnedList {
  std::vector<rep_id> ids;  // An object that is given up leaves a 0, until the gaps are closed at the end of a step.
  std::uint32_t gaps = 0;

  bool is_mostly_gaps() const { return 2 * std::size_t{gaps} > ids.size(); }
};

struct Interest {
  bool introduced = false;         // The objects that it sees on joining have been listed in `recheck`.
  bool boundary_is_stale = false;  // A viewpoint has moved since the boundary objects were measured.
  bool traveling = false;          // It sees only what is in all spaces, from the game's call until it arrives.
  // The last space whose objects it was let see. It changes only once nothing of the old space is in its view.
  rep_space arrived_in = 0;
  GridSet* grids = nullptr;  // Where its viewpoints are placed, or null for space 0.
  rep_space space = 0;       // As the game set it.
  rep_team team = 0;
  Team* teammates = nullptr;    // Null without a team, and once the connection is released.
  std::uint32_t member_at = 0;  // The connection's place among its team's members.
  Viewpoints viewpoints;
  std::vector<Index> recheck;            // The objects whose relevance may have changed since the last send.
  std::vector<BoundaryObject> boundary;  // In rising order of object.
  // Objects that are relevant again while their removal is on its way. They enter when the client has confirmed that.
  boost::unordered_flat_set<rep_id> returning;
  // The last tick in which an object left the view before the client was known to have it.
  Stamp unknown_left = 0;
  PastVisibility past_visibility;
  Overrides overrides;
  OwnedList owned;
  boost::unordered_flat_map<std::uint16_t, OwnedList> owned_by_type;
};

}  // namespace replicate::impl
