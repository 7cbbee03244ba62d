#include "weapon.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cubes {
namespace {

constexpr float kNever = std::numeric_limits<float>::infinity();

// The distance along the ray at which it leaves `cell` through one of the two faces on `axis`.
float exit_length(const Ray& ray, const Coord& cell, int axis) {
  const float direction = ray.direction[axis];
  if (direction == 0) return kNever;
  return (static_cast<float>(cell[axis] + (direction > 0 ? 1 : 0)) - ray.origin[axis]) / direction;
}

}  // namespace

Ray aim(const Vec3& origin, float yaw, float pitch) {
  return {origin, {std::cos(yaw) * std::cos(pitch), std::sin(yaw) * std::cos(pitch), std::sin(pitch)}};
}

// This is the slab test. On each axis, the ray lies between the box's two faces for one stretch of its length. It hits
// the box if the three stretches overlap.
std::optional<float> trace(const Ray& ray, const Box& box) {
  float enter = 0;
  float leave = kNever;
  for (int axis = 0; axis < 3; ++axis) {
    const float to_low = box.low[axis] - ray.origin[axis];
    const float to_high = box.high[axis] - ray.origin[axis];
    const float direction = ray.direction[axis];
    if (direction == 0) {
      if (to_low > 0 || to_high < 0) return std::nullopt;
      continue;
    }
    enter = std::max(enter, std::min(to_low / direction, to_high / direction));
    leave = std::min(leave, std::max(to_low / direction, to_high / direction));
  }
  if (enter > leave) return std::nullopt;
  return enter;
}

// Visits the cells that the ray passes through, in order. From each cell it steps through the face that the ray reaches
// first.
std::optional<float> trace(const Ray& ray, const Level& level, float range) {
  Coord cell = cell_of(ray.origin);
  float length = 0;
  while (length <= range) {
    if (level.solid(cell)) return length;
    const Vec3 exits{exit_length(ray, cell, 0), exit_length(ray, cell, 1), exit_length(ray, cell, 2)};
    const auto axis = std::ranges::min_element(exits) - exits.begin();
    length = exits[axis];
    cell[axis] += ray.direction[axis] > 0 ? 1 : -1;
  }
  return std::nullopt;
}

int blast_damage(const Vec3& blast, const Box& body, const Level& level) {
  const Vec3 centre = body.centre();
  const float length = distance(blast, centre);
  if (length >= kBlastRadius) return 0;
  if (length > 0) {
    Ray ray{blast, {}};
    for (int axis = 0; axis < 3; ++axis) ray.direction[axis] = (centre[axis] - blast[axis]) / length;
    if (trace(ray, level, length)) return 0;
  }
  return static_cast<int>(kDirectDamage * (1 - length / kBlastRadius));
}

}  // namespace cubes
