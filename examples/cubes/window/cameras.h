// The ways in which the camera moves. A player only turns it. Someone who watches flies it, or looks through the eyes
// of a player. Each frame moves the camera before the scene is drawn.
#pragma once

#include "pad.h"
#include "renderer.h"

namespace cubes {

// Turns the view as the pad says.
void turn(Camera& camera, const Pad& pad);
// Flies forward along the line of sight, and sideways. `elapsed` is the seconds since the last frame.
void fly(Camera& camera, const Pad& pad, float elapsed);
Camera camera_of(const net::Player& player);

// Where a free camera starts: above the island's edge, looking at its middle.
inline constexpr Camera kOverview{.at = {40, 40, 36}, .yaw = 0.785F, .pitch = -0.45F};

}  // namespace cubes
