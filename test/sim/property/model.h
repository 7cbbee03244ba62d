// A model of who may see what. It works each answer out afresh from the documented rules, with none of the host's
// bookkeeping. Game keeps it in step with the world, and asks it at the end of each tick.
#pragma once

#include <cstdint>
#include <map>

#include <replicate/host_config.h>

#include "sim/property/values.h"

namespace property {

// A connection's number within its match, from 0. A player who rejoins starts a new session.
using Session = std::uint32_t;
constexpr Session kMostSessions = 16;
constexpr Session kNobody = kMostSessions;

// Between a radius and 1.1 times it, either answer is right.
enum class Sees : std::uint8_t { Never, Maybe, Surely };

struct Access {
  Sees sees = Sees::Never;
  rep_seen_by level = REP_SEEN_BY_EVERYONE;  // The narrowest audience that the viewer is in.
};

struct Model {
  struct Object {
    const ObjectType* type = nullptr;
    Point at = {};
    rep_id parent = 0;
    Session owner = kNobody;
    rep_team team = 0;
    float view_radius = 0;
    std::map<Session, rep_visibility> visibility = {};  // By session. The entry for kNobody is the setting for all.
  };

  struct Viewpoint {
    Point at = {};
    float radius = 0;
  };

  struct Viewer {
    rep_connection connection = 0;
    rep_team team = 0;
    std::map<std::uint32_t, Viewpoint> cameras = {};
  };

  std::vector<Viewpoint> viewpoints(Session session) const;
  Access access(Session session, const std::vector<Viewpoint>& viewpoints, const Object& object) const;

  rep::Axes axes = rep::Axes::XYZ;
  std::map<rep_id, Object> objects;
  std::map<Session, Viewer> viewers;
};

}  // namespace property
