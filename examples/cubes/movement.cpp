#include "movement.h"

#include <algorithm>
#include <cmath>

namespace cubes {
namespace {

// How a player moves in air or in water, in metres and seconds. The schema rounds a velocity to a fixed step after each
// tick. So each acceleration must change it by several such steps in a tick, or the rounding would cancel it.
struct Medium {
  float speed;
  float acceleration;
  float gravity;
  float fastest_fall;
};

constexpr Medium kAir{.speed = kWalkSpeed, .acceleration = 45, .gravity = 26.25F, .fastest_fall = 28};
constexpr Medium kWater{.speed = 3, .acceleration = 15, .gravity = 7.5F, .fastest_fall = 2};
// A jump at this speed clears one cube, but not two.
constexpr float kJumpSpeed = 9;
constexpr float kStrokeSpeed = 5;

int ceil_int(float value) { return static_cast<int>(std::ceil(value)); }

// Whether the box, moving along `axis`, would meet a solid cube among the cells whose coordinate on that axis is
// `layer`.
bool blocks(const Level& level, const Box& box, int axis, int layer) {
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  Coord cell{};
  cell[axis] = layer;
  for (cell[u] = floor_int(box.low[u]); cell[u] < ceil_int(box.high[u]); ++cell[u]) {
    for (cell[v] = floor_int(box.low[v]); cell[v] < ceil_int(box.high[v]); ++cell[v]) {
      if (level.solid(cell)) return true;
    }
  }
  return false;
}

// Returns how much of `travel` the box can move along one axis before it meets a cube. It tests each layer of cells
// that the leading face would enter, nearest first. Only cubes ahead count, so a player who is inside one can walk out.
float sweep(const Level& level, const Box& box, int axis, float travel) {
  if (travel > 0) {
    const float face = box.high[axis];
    for (int layer = ceil_int(face); layer < ceil_int(face + travel); ++layer) {
      if (blocks(level, box, axis, layer)) return static_cast<float>(layer) - face;
    }
  } else {
    const float face = box.low[axis];
    for (int layer = floor_int(face) - 1; layer >= floor_int(face + travel); --layer) {
      if (blocks(level, box, axis, layer)) return static_cast<float>(layer + 1) - face;
    }
  }
  return travel;
}

// Moves the player along one axis, and stops it at a cube. The distance is rounded to the step that positions have on
// the wire. That keeps every sum exact, so a rounding error never leaves the player slightly inside a cube.
void slide(const Level& level, const Box& box, int axis, float dt, float& position, float& speed) {
  constexpr float kStep = 1.0F / 128;
  const float travel = std::round(speed * dt / kStep) * kStep;
  const float free = sweep(level, box, axis, travel);
  position += free;
  if (free != travel) speed = 0;
}

// Moves the horizontal velocity towards the one that the stick asks for, by no more than the acceleration allows.
void steer(net::Player& player, const net::Stick& stick, const Medium& medium, float dt) {
  const float scale = medium.speed / std::max(1.0F, std::hypot(stick.forward, stick.left));
  const float cos = std::cos(player.yaw) * scale;
  const float sin = std::sin(player.yaw) * scale;
  const float dx = stick.forward * cos - stick.left * sin - player.velocity.x;
  const float dy = stick.forward * sin + stick.left * cos - player.velocity.y;
  const float most = medium.acceleration * dt;
  const float share = most / std::max(most, std::hypot(dx, dy));
  player.velocity.x += dx * share;
  player.velocity.y += dy * share;
}

}  // namespace

void move(net::Player& player, const net::Move& input, const Level& level, float dt) {
  if (dt <= 0) return;
  const net::Move wish = player.dead ? net::Move{} : input;
  if (wish.look) {
    player.yaw = wish.yaw;
    player.pitch = wish.pitch;
  }

  const bool swimming = level.at(cell_of(to_vec(player.at))) == net::Material::Water;
  const bool standing = player.velocity.z <= 0 && sweep(level, body(player), 2, -1) == 0;
  const Medium& medium = swimming ? kWater : kAir;
  steer(player, wish.walk, medium, dt);
  if (wish.jump && swimming) {
    player.velocity.z = kStrokeSpeed;
  } else if (wish.jump && standing) {
    player.velocity.z = kJumpSpeed;
  }
  player.velocity.z = std::max(player.velocity.z - medium.gravity * dt, -medium.fastest_fall);

  slide(level, body(player), 0, dt, player.at.x, player.velocity.x);
  slide(level, body(player), 1, dt, player.at.y, player.velocity.y);
  slide(level, body(player), 2, dt, player.at.z, player.velocity.z);
}

}  // namespace cubes
