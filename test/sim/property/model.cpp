#include "sim/property/model.h"

#include <algorithm>
#include <cmath>

namespace property {
namespace {

// The host measures from a predicted object's rounded position, and in floats.
constexpr double kSlack = 0.02;

Sees by_distance(rep::Axes axes, const Model::Viewpoint& from, const Model::Object& object) {
  const double x = object.at[0] - from.at[0];
  const double y = axes == rep::Axes::XZ ? 0 : object.at[1] - from.at[1];
  const double z = axes == rep::Axes::XY ? 0 : object.at[2] - from.at[2];
  const double distance = std::sqrt(x * x + y * y + z * z);
  const double radius = object.type->radius > 0 ? object.type->radius : from.radius;
  if (distance < radius - kSlack) return Sees::Surely;
  return distance > 1.1 * radius + kSlack ? Sees::Never : Sees::Maybe;
}

rep_seen_by level_of(const Model& model, Session session, const Model::Object& object) {
  if (object.owner == session) return REP_SEEN_BY_OWNER;
  const rep_team team = object.team == 0 && object.owner != kNobody ? model.viewers.at(object.owner).team : object.team;
  return team != 0 && team == model.viewers.at(session).team ? REP_SEEN_BY_TEAM : REP_SEEN_BY_EVERYONE;
}

rep_visibility setting_for(Session session, const Model::Object& object) {
  for (const Session key : {session, kNobody}) {
    const auto found = object.visibility.find(key);
    if (found != object.visibility.end() && found->second != REP_VISIBILITY_AUTOMATIC) return found->second;
  }
  return REP_VISIBILITY_AUTOMATIC;
}

}  // namespace

std::vector<Model::Viewpoint> Model::viewpoints(Session session) const {
  std::vector<Viewpoint> all;
  for (const auto& [index, camera] : viewers.at(session).cameras) {
    if (camera.radius > 0) all.push_back(camera);
  }
  for (const auto& [id, object] : objects) {
    if (object.owner == session && object.view_radius > 0) all.push_back({object.at, object.view_radius});
  }
  return all;
}

Access Model::access(Session session, const std::vector<Viewpoint>& viewpoints, const Object& object) const {
  const rep_seen_by level = level_of(*this, session, object);
  const rep_visibility setting = setting_for(session, object);
  if (object.type->audience > level || setting == REP_VISIBILITY_HIDDEN) return {Sees::Never, level};
  if (level == REP_SEEN_BY_OWNER || setting == REP_VISIBILITY_SHOWN) return {Sees::Surely, level};
  if (const auto parent = objects.find(object.parent); parent != objects.end()) {
    return {access(session, viewpoints, parent->second).sees, level};
  }
  if (object.type->audience != REP_SEEN_BY_NEARBY) return {Sees::Surely, level};
  Sees sees = Sees::Never;
  if (object.type->position_offset < 0) return {sees, level};
  for (const Viewpoint& viewpoint : viewpoints) sees = std::max(sees, by_distance(axes, viewpoint, object));
  return {sees, level};
}

}  // namespace property
