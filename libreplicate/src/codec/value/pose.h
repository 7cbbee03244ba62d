// Where an object is and how it is turned. An `attached` object's fields give its pose relative to its parent. A client
// composes the two when it draws the object, and the host does so for relevance and for rewinds.
#pragma once

#include <array>

#include <replicate/c/base.h>

#include "base/bytes.h"
#include "schema/model.h"

namespace replicate::impl {

// An object's pose is composed through at most so many ancestors, which also ends a loop of parents.
constexpr unsigned kMostAttachedAncestors = 32;

struct Pose {
  std::array<double, 3> at{};
  std::array<double, 4> rotation{0, 0, 0, 1};  // A quaternion, with its real part last.
};

// Returns the pose in the world of a child whose pose is given relative to `parent`.
Pose compose(const Pose& parent, const Pose& child);
// Returns the offset that `shift` must be given to take `from` to `to`.
Pose offset_between(const Pose& from, const Pose& to);
// Moves a pose, and turns it about its own position, by a share of an offset.
Pose shift(const Pose& pose, const Pose& offset, double share);

// These two convert between a pose and an object's struct. A type without a position lies at its parent's origin, and
// one without a rotation is not turned.
//
// An angle turns a position of two components from the first towards the second. With three, it turns them about the
// third axis, or if `y_is_up` about the second. Two components then lie in the plane of the first and the third.
Pose read_pose(const Type& type, const void* value, bool y_is_up);
// The position may lie outside its field's range, which limits only the place on the parent.
void write_pose(const Type& type, const Pose& pose, bool y_is_up, void* value);

// The id in the type's `parent` field, or 0 if it has none.
inline rep_id parent_of(const Type& type, const void* value) {
  if (type.parent < 0) return 0;
  return load<rep_id>(offset_by(value, type.layout.variables[static_cast<std::size_t>(type.parent)].offset));
}

// Whether an object of the type `parent` is one that the child's `parent` field may name.
inline bool may_be_parent(const Type& child, const Type& parent) {
  const rep_type target = child.layout.variables[static_cast<std::size_t>(child.parent)].target;
  return target == 0 || target == parent.key;
}

// Whether two structs of one type have their poses relative to the same parent, so that they can be blended.
inline bool same_frame(const Type& type, const void* a, const void* b) {
  return !type.attached || parent_of(type, a) == parent_of(type, b);
}

}  // namespace replicate::impl
