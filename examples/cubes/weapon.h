// The geometry of the weapon: a ray that arrives at once, and explodes on the first thing in its way. The host uses it
// in the step in which it handles a Fire request. The window uses the same rays in each frame, to place the crosshair
// and the camera and to find the cube in reach.
#pragma once

#include <optional>

#include "level.h"

namespace cubes {

inline constexpr float kWeaponRange = 48;
inline constexpr float kBlastRadius = 3;
inline constexpr int kDirectDamage = 50;

struct Ray {
  Vec3 origin;
  // This must have a length of 1.
  Vec3 direction;

  Vec3 at(float length) const {
    return {origin[0] + direction[0] * length, origin[1] + direction[1] * length, origin[2] + direction[2] * length};
  }
};

Ray aim(const Vec3& origin, float yaw, float pitch);

// Returns the distance along the ray at which it first meets the box, or nothing if it misses.
std::optional<float> trace(const Ray& ray, const Box& box);
// Returns the distance along the ray to the first solid cube, or nothing if there is none within `range`.
std::optional<float> trace(const Ray& ray, const Level& level, float range);

// The damage to a body that the ray did not strike. It fades with distance, and cubes give cover.
int blast_damage(const Vec3& blast, const Box& body, const Level& level);

}  // namespace cubes
