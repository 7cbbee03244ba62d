// Points, cells and boxes, which the host and the client share for movement, shooting and drawing. Lengths are in
// metres, a cell is one metre wide, and z is up.
#pragma once

#include <array>
#include <cmath>

#include "cubes.net.h"

namespace cubes {

// A point or a direction. It is an array, so that collisions and rays can loop over the three axes.
using Vec3 = std::array<float, 3>;
// A cell, named by its lowest corner. Unlike a net::Cell, it may lie outside the level.
using Coord = std::array<int, 3>;

// The greatest height that the schema allows in a position. Nothing can climb this high, but a shot at the level's
// walls can land higher.
inline constexpr float kSkyHeight = 48;

inline Vec3 to_vec(const net::Position& at) { return {at.x, at.y, at.z}; }
inline net::Position to_position(const Vec3& at) { return {at[0], at[1], at[2]}; }
inline int floor_int(float value) { return static_cast<int>(std::floor(value)); }
inline Coord cell_of(const Vec3& at) { return {floor_int(at[0]), floor_int(at[1]), floor_int(at[2])}; }

inline float distance(const Vec3& a, const Vec3& b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

struct Box {
  Vec3 low;
  Vec3 high;

  static Box standing_at(const net::Position& feet, float half_width, float height) {
    return {{feet.x - half_width, feet.y - half_width, feet.z},
            {feet.x + half_width, feet.y + half_width, feet.z + height}};
  }
  static Box around(const Coord& cell) {
    const Vec3 low{static_cast<float>(cell[0]), static_cast<float>(cell[1]), static_cast<float>(cell[2])};
    return {low, {low[0] + 1, low[1] + 1, low[2] + 1}};
  }

  Vec3 centre() const { return {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2}; }

  // Boxes that only touch do not overlap.
  bool overlaps(const Box& other) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (high[axis] <= other.low[axis] || other.high[axis] <= low[axis]) return false;
    }
    return true;
  }
};

}  // namespace cubes
