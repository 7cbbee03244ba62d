// Rounds a body to integers, for the plain and Colyseus references. They then send the same precision as bench.fbs.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "bench/workload.h"

namespace bench {

inline std::int32_t centimetres(float metres) { return static_cast<std::int32_t>(std::lrint(metres * 100.0)); }

constexpr double kYawStep = 2 * std::numbers::pi / 1024;

inline std::uint16_t yaw_steps(float radians) {
  return static_cast<std::uint16_t>(std::lrint(radians / kYawStep) & 1023);
}

// Lengths are in centimetres, and the yaw is in 1,024ths of a turn.
struct Rounded {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::uint16_t z = 0;
  std::uint16_t yaw = 0;
  std::uint8_t health = 0;
  std::uint8_t state = 0;

  static Rounded of(const Body& body) {
    return {centimetres(body.x), centimetres(body.y), static_cast<std::uint16_t>(centimetres(body.z)),
            yaw_steps(body.yaw), body.health,         body.state};
  }

  Body body() const {
    const auto metres = [](std::int32_t value) { return static_cast<float>(value / 100.0); };
    return {metres(x), metres(y), metres(z), static_cast<float>(yaw * kYawStep), health, state};
  }
};

}  // namespace bench
