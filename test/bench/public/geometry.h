// Vectors and rotations in doubles, for the physics of the public scenes. The y axis points up.
#pragma once

#include <cmath>

#include "scenes.net.h"
#include "support/random.h"

namespace bench::public_scenes {

using Random = support::Random<support::SplitMix64, double>;

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;
};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(Vector a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline Vector& operator+=(Vector& a, Vector b) { return a = a + b; }
inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vector a) { return std::sqrt(dot(a, a)); }
// The zero vector stays zero.
inline Vector normalised(Vector a) { return length(a) > 0 ? a * (1 / length(a)) : a; }

// A point whose coordinates all lie between -1 and 1.
inline Vector random_in_cube(Random& random) {
  return {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
}

// A point within 1 of the origin.
inline Vector random_in_sphere(Random& random) {
  Vector point = random_in_cube(random);
  while (length(point) > 1) point = random_in_cube(random);
  return point;
}

// A unit quaternion.
struct Rotation {
  Vector imaginary;
  double real = 1;
};

// The rotation `first`, followed by `second`.
inline Rotation operator*(Rotation second, Rotation first) {
  return {first.imaginary * second.real + second.imaginary * first.real + cross(second.imaginary, first.imaginary),
          second.real * first.real - dot(second.imaginary, first.imaginary)};
}

inline Vector rotated(Vector point, Rotation rotation) {
  const Vector twice = cross(rotation.imaginary, point) * 2;
  return point + twice * rotation.real + cross(rotation.imaginary, twice);
}

// The rotation about `axis` by as many radians as `axis` is long.
inline Rotation rotation_about(Vector axis) {
  const double half_angle = length(axis) / 2;
  return {normalised(axis) * std::sin(half_angle), std::cos(half_angle)};
}

// The rotation that turns the z axis towards `direction`, with no roll.
inline Rotation look_rotation(Vector direction) {
  const double yaw = std::atan2(direction.x, direction.z);
  const double pitch = std::atan2(-direction.y, std::hypot(direction.x, direction.z));
  return rotation_about({0, yaw, 0}) * rotation_about({pitch, 0, 0});
}

inline scenes::net::Vec3 to_net(Vector a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

inline scenes::net::Quat to_net(Rotation rotation) {
  const scenes::net::Vec3 imaginary = to_net(rotation.imaginary);
  return {imaginary.x, imaginary.y, imaginary.z, static_cast<float>(rotation.real)};
}

}  // namespace bench::public_scenes
