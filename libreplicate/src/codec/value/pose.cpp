#include "codec/value/pose.h"

#include <cmath>

#include "base/trigonometry.h"
#include "codec/value/blend.h"

namespace replicate::impl {
namespace {

using Quaternion = std::array<double, 4>;

Quaternion product(const Quaternion& a, const Quaternion& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1], a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
          a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0], a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

Quaternion inverse(const Quaternion& q) { return {-q[0], -q[1], -q[2], q[3]}; }

// One that has no length, or is not finite, is taken for the identity.
Quaternion normalised(Quaternion q) {
  const double length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  if (!is_finite(length) || length < 1e-6) return Pose().rotation;
  for (double& member : q) member /= length;
  return q;
}

std::size_t axis_of(const Type& type, std::size_t component, bool y_is_up) {
  return y_is_up && component == 1 && type.position.size() == 2 ? 2 : component;
}

// The type's angle for a whole turn about the upward axis. From the first axis towards the third is a negative turn
// about the second.
double signed_turn(const Type& type, const Variable& angle, bool y_is_up) {
  return (y_is_up && type.position.size() == 2 ? -1 : 1) * turn_of(angle);
}

// Where member `index` of a Pose's quaternion is among the floats of a variable.
std::size_t member_of(const Variable& quaternion, std::size_t index) {
  return index == 3 ? quaternion.real_part : index < quaternion.real_part ? index : index + 1;
}

}  // namespace

Pose compose(const Pose& parent, const Pose& child) {
  const Quaternion turned =
      product(product(parent.rotation, {child.at[0], child.at[1], child.at[2], 0}), inverse(parent.rotation));
  return {{parent.at[0] + turned[0], parent.at[1] + turned[1], parent.at[2] + turned[2]},
          product(parent.rotation, child.rotation)};
}

Pose offset_between(const Pose& from, const Pose& to) {
  return {{to.at[0] - from.at[0], to.at[1] - from.at[1], to.at[2] - from.at[2]},
          product(to.rotation, inverse(from.rotation))};
}

Pose shift(const Pose& pose, const Pose& offset, double share) {
  const Quaternion& whole = offset.rotation;
  const double scale = std::copysign(share, whole[3]);
  const Quaternion part{scale * whole[0], scale * whole[1], scale * whole[2], scale * whole[3] + 1 - share};
  return {{pose.at[0] + share * offset.at[0], pose.at[1] + share * offset.at[1], pose.at[2] + share * offset.at[2]},
          product(normalised(part), pose.rotation)};
}

Pose read_pose(const Type& type, const void* value, bool y_is_up) {
  Pose pose;
  for (std::size_t i = 0; i < type.position.size(); ++i) {
    const Variable& variable = type.layout.variables[type.position[i]];
    pose.at[axis_of(type, i, y_is_up)] = load_number(variable.scalar, offset_by(value, variable.offset));
  }
  if (type.rotation < 0) return pose;
  const Variable& rotation = type.layout.variables[static_cast<std::size_t>(type.rotation)];
  const void* from = offset_by(value, rotation.offset);
  if (rotation.coding == Coding::Quaternion) {
    const auto members = load<std::array<float, 4>>(from);
    for (std::size_t i = 0; i < 4; ++i) pose.rotation[i] = members[member_of(rotation, i)];
  } else {
    const double turns = load_real(rotation.scalar, from) / signed_turn(type, rotation, y_is_up);
    const CosineAndSine half = cosine_and_sine(turns / 2);
    pose.rotation[y_is_up ? 1 : 2] = half.sine;
    pose.rotation[3] = half.cosine;
  }
  pose.rotation = normalised(pose.rotation);
  return pose;
}

void write_pose(const Type& type, const Pose& pose, bool y_is_up, void* value) {
  for (std::size_t i = 0; i < type.position.size(); ++i) {
    const Variable& variable = type.layout.variables[type.position[i]];
    const double at = pose.at[axis_of(type, i, y_is_up)];
    if (fits_scalar(variable.scalar, at)) store_real(variable.scalar, offset_by(value, variable.offset), at);
  }
  if (type.rotation < 0) return;
  const Variable& rotation = type.layout.variables[static_cast<std::size_t>(type.rotation)];
  void* to = offset_by(value, rotation.offset);
  if (rotation.coding == Coding::Quaternion) {
    std::array<float, 4> members{};
    for (std::size_t i = 0; i < 4; ++i) members[member_of(rotation, i)] = static_cast<float>(pose.rotation[i]);
    store(to, members);
  } else {
    const double turns = 2 * turns_towards(pose.rotation[3], pose.rotation[y_is_up ? 1 : 2]);
    store_real(rotation.scalar, to, std::remainder(turns * signed_turn(type, rotation, y_is_up), turn_of(rotation)));
  }
}

}  // namespace replicate::impl
