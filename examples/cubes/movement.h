// How a player moves. The host calls move() for every player in each step. A client calls the same function to predict
// its own player, once for each new step and again for each step that it replays after a correction.
#pragma once

#include "level.h"

namespace cubes {

// The player's size in metres. Each is a multiple of the step to which the schema rounds a position, so a player who
// touches a cube still touches it after rounding.
inline constexpr float kPlayerHalfWidth = 0.3125F;
inline constexpr float kPlayerHeight = 1.75F;
inline constexpr float kEyeHeight = 1.625F;
// In metres a second.
inline constexpr float kWalkSpeed = 6;

inline Box body(const net::Player& player) { return Box::standing_at(player.at, kPlayerHalfWidth, kPlayerHeight); }
inline Vec3 eye(const net::Player& player) { return {player.at.x, player.at.y, player.at.z + kEyeHeight}; }

// One step of walking, swimming, jumping and falling. It reads and writes only the fields marked `predicted`, so a
// client that runs it on the same input and level gets what the host gets. A `dt` of 0 changes nothing.
// Yaw 0 faces along x and grows toward y; pitch grows upward.
void move(net::Player& player, const net::Move& input, const Level& level, float dt);

}  // namespace cubes
