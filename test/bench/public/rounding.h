// Compares a client's values with the host's, at the precisions that scenes.fbs and traces.fbs give them. A value that
// is wrong by one step does not pass. The formulas are those of docs/protocol.md, and use nothing of the library's.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <numbers>

#include "bench/audit.h"
#include "scenes.net.h"
#include "traces.net.h"

namespace bench::public_scenes {

constexpr double kCentimetre = 0.01;
constexpr double kMillimetre = 0.001;
constexpr double kFullTurn = 2 * std::numbers::pi;
constexpr double kAngleStep = kFullTurn / 4096;
// This allows for the rounding of floats, in angles and in the members of quaternions.
constexpr double kFloatSlack = 1e-6;

constexpr double quaternion_step(int bits) { return 1 / (std::numbers::sqrt2 * ((1 << (bits - 1)) - 1)); }

// A quaternion's members, scaled to a length of 1.
template <class Quat>
std::array<double, 4> members_of(const Quat& quaternion) {
  std::array<double, 4> members{quaternion.x, quaternion.y, quaternion.z, quaternion.w};
  double squares = 0;
  for (const double member : members) squares += member * member;
  for (double& member : members) member /= std::sqrt(squares);
  return members;
}

inline double largest_of(const std::array<double, 4>& members) {
  return std::ranges::max(members, {}, [](double member) { return std::abs(member); });
}

template <class Vec3>
bool position_rounds_to(const Vec3& truth, const Vec3& replica, double step) {
  return rounds_to(truth.x, replica.x, step) && rounds_to(truth.y, replica.y, step) &&
         rounds_to(truth.z, replica.z, step);
}

inline bool angle_rounds_to(float truth, float replica) {
  return std::abs(std::remainder(double{truth} - replica, kFullTurn)) <= kAngleStep / 2 + kFloatSlack;
}

// Three members travel, and each must be within half a step. The client computes the largest from them, which can add
// their errors up. The replica may be negated, which is the same rotation.
template <class Quat>
bool rotation_rounds_to(const Quat& truth, const Quat& replica, int bits) {
  const std::array<double, 4> wanted = members_of(truth);
  const std::array<double, 4> held{replica.x, replica.y, replica.z, replica.w};
  const double sign =
      wanted[0] * held[0] + wanted[1] * held[1] + wanted[2] * held[2] + wanted[3] * held[3] < 0 ? -1 : 1;
  const double largest = std::abs(largest_of(wanted));
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const double steps_allowed = std::abs(wanted[i]) > largest - kFloatSlack ? 2 : 0.5;
    const bool near = std::abs(sign * held[i] - wanted[i]) <= steps_allowed * quaternion_step(bits) + kFloatSlack;
    if (!near) return false;
  }
  return true;
}

// A bit for each field of an object. The bits of fields that its type lacks are always set.
using Fields = std::bitset<3>;

inline Fields fields(bool first, bool second, bool third = true) {
  return Fields().set(0, first).set(1, second).set(2, third);
}

// Each of these returns the fields in which the replica is the truth, rounded.
inline Fields matching_fields(const scenes::net::Asteroid& truth, const scenes::net::Asteroid& replica) {
  return fields(position_rounds_to(truth.position, replica.position, kCentimetre),
                rotation_rounds_to(truth.rotation, replica.rotation, 11), rounds_to(truth.scale, replica.scale, 0.01));
}

inline Fields matching_fields(const scenes::net::Mover& truth, const scenes::net::Mover& replica) {
  return fields(position_rounds_to(truth.position, replica.position, kMillimetre),
                rotation_rounds_to(truth.rotation, replica.rotation, 10));
}

inline Fields matching_fields(const traces::net::Actor& truth, const traces::net::Actor& replica) {
  return fields(position_rounds_to(truth.position, replica.position, kCentimetre),
                angle_rounds_to(truth.yaw, replica.yaw), angle_rounds_to(truth.pitch, replica.pitch));
}

inline Fields matching_fields(const traces::net::RigidBody& truth, const traces::net::RigidBody& replica) {
  return fields(position_rounds_to(truth.position, replica.position, kCentimetre),
                rotation_rounds_to(truth.rotation, replica.rotation, 10));
}

// A state in whole steps, which tells whether an object of a trace file has changed enough to need an update.
using Steps = std::array<long, 7>;

inline Steps in_steps(const traces::net::Vec3& position) {
  return {std::lround(position.x / kCentimetre), std::lround(position.y / kCentimetre),
          std::lround(position.z / kCentimetre)};
}

inline Steps in_steps(const traces::net::Actor& actor) {
  Steps steps = in_steps(actor.position);
  steps[3] = std::lround(actor.yaw / kAngleStep) & 4095;
  steps[4] = std::lround(actor.pitch / kAngleStep) & 4095;
  return steps;
}

inline Steps in_steps(const traces::net::RigidBody& body) {
  constexpr long kNotSent = 1024;  // No member that is sent has so many steps.
  Steps steps = in_steps(body.position);
  const std::array<double, 4> members = members_of(body.rotation);
  const double largest = largest_of(members);
  for (std::size_t i = 0; i < members.size(); ++i) {
    steps[3 + i] = std::lround(members[i] / std::copysign(quaternion_step(10), largest));
  }
  steps[3 + (std::ranges::find(members, largest) - members.begin())] = kNotSent;
  return steps;
}

}  // namespace bench::public_scenes
