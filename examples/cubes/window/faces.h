// The six faces of a box, and how brightly the daylight falls on each. The landscape and the figures both build their
// quads from this table.
#pragma once

#include <array>

#include "geometry.h"

namespace cubes {

struct Side {
  int axis;
  // Which way the face points along its axis: -1 or 1.
  int sign;
  float light;

  // Returns one of this face's corners on the cube from (0, 0, 0) to (1, 1, 1). Indices 0 to 3 go round the face.
  constexpr Coord corner(int index) const {
    Coord at{};
    at[axis] = sign > 0 ? 1 : 0;
    at[(axis + 1) % 3] = index == 1 || index == 2 ? 1 : 0;
    at[(axis + 2) % 3] = index >= 2 ? 1 : 0;
    return at;
  }
  constexpr bool is_top() const { return axis == 2 && sign > 0; }
};

inline constexpr std::array<Side, 6> kSides{
    {{0, -1, 0.68F}, {0, 1, 0.86F}, {1, -1, 0.76F}, {1, 1, 0.8F}, {2, -1, 0.58F}, {2, 1, 1}}};

}  // namespace cubes
