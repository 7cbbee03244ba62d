// Converts places between the world and an object's own frame, in which the object is at the origin and faces along x.
#pragma once

#include <cmath>

#include "layout.h"

namespace arena {

inline net::Place turned(net::Place place, float angle) {
  const float cos = std::cos(angle);
  const float sin = std::sin(angle);
  return {cos * place.x - sin * place.y, sin * place.x + cos * place.y};
}

// The default is the frame of the world itself.
struct Pose {
  net::Place at;
  float heading = 0;

  net::Place to_world(net::Place local) const {
    const net::Place offset = turned(local, heading);
    return {at.x + offset.x, at.y + offset.y};
  }
  net::Place to_local(net::Place world) const { return turned({world.x - at.x, world.y - at.y}, -heading); }
};

template <class T>
Pose pose_of(const T& object) {
  return {object.at, object.heading};
}

}  // namespace arena
