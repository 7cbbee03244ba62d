// Checks a client's replicas against the game's own copy of the world. Every benchmark does this after it has measured,
// so that a system cannot look fast by being wrong.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "bench/workload.h"

namespace bench {

// Whether the replica is within half a step of the truth, allowing for a float's own precision.
inline bool rounds_to(float truth, float replica, double step = 0.01) {
  return std::abs(double{truth} - replica) <=
         step / 2 + std::abs(truth) * double{std::numeric_limits<float>::epsilon()};
}

template <class Vector>
bool each_rounds_to(const Vector& truth, const Vector& replica) {
  return rounds_to(truth.x, replica.x) && rounds_to(truth.y, replica.y) && rounds_to(truth.z, replica.z);
}

// The same for an angle that is sent in 10 bits.
inline bool turns_to(float truth, float replica) {
  constexpr double kTurn = 2 * std::numbers::pi;
  return std::abs(std::remainder(double{truth} - replica, kTurn)) <= kTurn / 2048 + 1e-6;
}

inline bool matches(const Body& truth, const Body& replica) {
  return each_rounds_to(truth, replica) && turns_to(truth.yaw, replica.yaw) && truth.health == replica.health &&
         truth.state == replica.state;
}

// Counts one client's replicas that have a wrong value, are missing within the radius, or are present beyond 1.1 times
// it or after their destruction.
class Audit {
 public:
  Audit(const Body& avatar, float radius) : avatar_(avatar), radius_(radius) {}

  // Call this once for each object that exists. `replica` is null if the client does not hold it.
  template <class Place, class Replica, class Matches>
  void check(const Place& at, const Replica* replica, Matches is_right) {
    const double distance = std::hypot(double{at.x} - avatar_.x, double{at.y} - avatar_.y);
    if (replica != nullptr) {
      ++held_and_alive_;
      if (!is_right(*replica) || distance > 1.1 * radius_ + kDistanceSlack) ++wrong_;
    } else if (distance < radius_ - kDistanceSlack) {
      ++wrong_;
    }
  }

  std::uint64_t mismatches(std::uint64_t held) const { return wrong_ + (held - held_and_alive_); }

 private:
  // The host may measure between rounded positions.
  static constexpr double kDistanceSlack = 0.02;

  Body avatar_;
  float radius_;
  std::uint64_t wrong_ = 0;
  std::uint64_t held_and_alive_ = 0;
};

}  // namespace bench
