// The sizes of things, and where they start. The middle of the arena is the origin, x points east and y north.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "arena.net.h"

namespace arena {

namespace rep = replicate;

inline constexpr std::uint8_t kMostPlayers = 8;
inline constexpr std::size_t kUsualCrates = 6;
inline constexpr std::size_t kMostCrates = 240;

// The corners of the wall.
inline constexpr std::array<net::Place, 8> kWall{
    {{-16, -14}, {-20, -10}, {-20, 10}, {-16, 14}, {16, 14}, {20, 10}, {20, -10}, {16, -14}}};

// A box is given by half its length and half its width.
inline constexpr net::Place kCarBox{1.2F, 0.7F};
inline constexpr net::Place kCrateBox{0.7F, 0.7F};
inline constexpr net::Place kPlatformBox{2.5F, 1.75F};
inline constexpr float kBallRadius = 1;
inline constexpr float kWalkerRadius = 0.3F;

// The seats of a car, which faces along x. The first is its owner's.
inline constexpr std::array<net::Place, 4> kSeats{
    {{0.25F, 0.3125F}, {0.25F, -0.3125F}, {-0.5F, 0.3125F}, {-0.5F, -0.3125F}}};

inline float distance(net::Place a, net::Place b) { return std::hypot(a.x - b.x, a.y - b.y); }

// Whether a place is inside the wall, and at least `margin` from it.
bool is_inside(net::Place place, float margin);
net::Place start_of_car(std::uint8_t player);
// `count` is at most kMostCrates.
std::vector<net::Place> starts_of_crates(std::size_t count);

}  // namespace arena
