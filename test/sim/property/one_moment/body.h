// The objects of the matches that check what is shown, and the arithmetic on their smooth fields.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <one_moment.net.h>

namespace one_moment {

namespace rep = replicate;

// Every object type has this layout.
using Body = net::Walker;

struct Kind {
  rep_type type = 0;
  const char* name = "";
  bool rate_limited = false;
  bool attached = false;
  bool predictable = false;
};

inline constexpr Kind kPawn{.type = rep::Traits<net::Pawn>::type, .name = "Pawn", .predictable = true};
inline constexpr std::array kOtherKinds{
    Kind{.type = rep::Traits<net::Walker>::type, .name = "Walker"},
    Kind{.type = rep::Traits<net::Crate>::type, .name = "Crate"},
    Kind{.type = rep::Traits<net::Bird>::type, .name = "Bird", .rate_limited = true},
    Kind{.type = rep::Traits<net::Cloud>::type, .name = "Cloud", .rate_limited = true},
    Kind{.type = rep::Traits<net::Rider>::type, .name = "Rider", .attached = true},
    Kind{.type = rep::Traits<net::Flag>::type, .name = "Flag", .rate_limited = true, .attached = true}};

// In one tick an object goes at most this many metres along each axis, and turns by at most one degree.
constexpr float kTopSpeed = 0.25F;
// What rounding can add to a distance.
constexpr double kTolerance = 0.06;

// How pawns move, on the host and in a prediction. It needs no input, so any client can predict any pawn.
template <class Pawn>
void drive(Pawn& pawn) {
  pawn.at.x += kTopSpeed;
  pawn.odometer += 1;
}

// The change of each smooth field, in ticks at top speed. The odometer's comes last.
using Travel = std::array<double, 4>;

inline Travel travel(const Body& from, const Body& to) {
  return {(to.at.x - from.at.x) / kTopSpeed, (to.at.y - from.at.y) / kTopSpeed,
          std::remainder(to.yaw - from.yaw, 360.0), to.odometer - from.odometer};
}

// How far `gone` is from a share of `way`, in the field in which it is furthest.
inline double distance(const Travel& gone, const Travel& way = {}, double share = 0) {
  double most = 0;
  for (std::size_t i = 0; i < gone.size(); ++i) most = std::max(most, std::abs(gone[i] - share * way[i]));
  return most;
}

inline bool same_discrete_fields(const Body& a, const Body& b) {
  return a.parent == b.parent && a.stamp == b.stamp && a.life == b.life && a.mood == b.mood;
}

inline bool same(const Body& a, const Body& b) {
  return same_discrete_fields(a, b) && distance(travel(a, b)) < kTolerance;
}

// Takes two poses in the world, and returns `child` with its pose relative to `parent`.
inline Body relative_to(const Body& parent, Body child) {
  const double turn = parent.yaw * std::numbers::pi / 180;
  const double x = child.at.x - parent.at.x;
  const double y = child.at.y - parent.at.y;
  child.at = {static_cast<float>(x * std::cos(turn) + y * std::sin(turn)),
              static_cast<float>(y * std::cos(turn) - x * std::sin(turn))};
  child.yaw -= parent.yaw;
  return child;
}

}  // namespace one_moment
