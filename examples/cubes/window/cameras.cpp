#include "cameras.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "movement.h"
#include "weapon.h"

namespace cubes {

void turn(Camera& camera, const Pad& pad) {
  // This keeps a pitch within the schema's range.
  constexpr float kSteepest = 1.55F;
  camera.yaw = std::remainder(camera.yaw + pad.turn, 2 * std::numbers::pi_v<float>);
  camera.pitch = std::clamp(camera.pitch + pad.tilt, -kSteepest, kSteepest);
}

void fly(Camera& camera, const Pad& pad, float elapsed) {
  constexpr float kSpeed = 16;
  constexpr Vec3 kFarCorner{Level::kWidth - 0.5F, Level::kWidth - 0.5F, kSkyHeight};
  turn(camera, pad);
  camera.at = aim(camera.at, camera.yaw, camera.pitch).at(pad.walk.forward * kSpeed * elapsed);
  camera.at = aim(camera.at, camera.yaw + std::numbers::pi_v<float> / 2, 0).at(pad.walk.left * kSpeed * elapsed);
  for (int axis = 0; axis < 3; ++axis) camera.at[axis] = std::clamp(camera.at[axis], 0.5F, kFarCorner[axis]);
}

Camera camera_of(const net::Player& player) { return {eye(player), player.yaw, player.pitch}; }

}  // namespace cubes
