// The rules that the host and the bots share: how a comet flies, and how its tail follows. page/rules.js has the same
// rules in JavaScript.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "comets.net.h"

namespace comets {

namespace rep = replicate;

constexpr float kArenaRadius = 22;
constexpr float kSunRadius = 3;
constexpr float kNovaRadius = 6;
constexpr int kLongestTail = 30;

inline net::Vec2 toward(net::Vec2 from, net::Vec2 to) { return {to.x - from.x, to.y - from.y}; }
inline net::Vec2 moved(net::Vec2 from, net::Vec2 way, float times) {
  return {from.x + way.x * times, from.y + way.y * times};
}
inline net::Vec2 polar(float angle, float radius) { return {radius * std::cos(angle), radius * std::sin(angle)}; }
inline float length(net::Vec2 vector) { return std::hypot(vector.x, vector.y); }
inline float distance(net::Vec2 a, net::Vec2 b) { return length(toward(a, b)); }

// The page predicts with the same function. A rounding error is too small to be corrected, but it could tip a test such
// as `wait <= 0` the other way. So this one calculates in doubles, as JavaScript does.
inline void fly(net::Comet& comet, const net::Steer& steer, double dt) {
  constexpr double kSpeed = 10;
  constexpr double kDashSpeed = 30;
  constexpr double kDashWait = 2;
  constexpr double kGrip = 5;

  const double sx = steer.stick.x;
  const double sy = steer.stick.y;
  const double tilt = std::sqrt(sx * sx + sy * sy);
  const double speed = kSpeed / std::max(1.0, tilt);
  double vx = comet.velocity.x;
  double vy = comet.velocity.y;
  double wait = std::max(0.0, static_cast<double>(comet.dash_wait) - dt);
  vx += (sx * speed - vx) * kGrip * dt;
  vy += (sy * speed - vy) * kGrip * dt;
  if (steer.dash && wait <= 0 && tilt > 0) {
    vx = sx / tilt * kDashSpeed;
    vy = sy / tilt * kDashSpeed;
    wait = kDashWait;
  }

  double x = static_cast<double>(comet.at.x) + vx * dt;
  double y = static_cast<double>(comet.at.y) + vy * dt;
  const double beyond = std::sqrt(x * x + y * y) / static_cast<double>(kArenaRadius);
  if (beyond > 1) {
    x /= beyond;
    y /= beyond;
  }
  comet.at = {static_cast<float>(x), static_cast<float>(y)};
  comet.velocity = {static_cast<float>(vx), static_cast<float>(vy)};
  comet.dash_wait = static_cast<float>(wait);
}

// The places of the stars that a comet tows, from the nearest to the last.
using Tail = std::vector<net::Vec2>;

// Gives a tail the comet's number of stars, and pulls each star after the one before it.
inline void tow(Tail& tail, const net::Comet& comet) {
  constexpr float kSpacing = 0.7F;
  const net::Vec2 end = tail.empty() ? comet.at : tail.back();
  tail.resize(comet.tail, end);
  net::Vec2 leader = comet.at;
  for (net::Vec2& star : tail) {
    const float gap = distance(leader, star);
    if (gap > kSpacing) star = moved(leader, toward(leader, star), kSpacing / gap);
    leader = star;
  }
}

// Every fifth star raises what each of them is worth, so a long tail is worth its risk.
inline int worth(int stars) { return stars * (1 + stars / 5); }

}  // namespace comets
