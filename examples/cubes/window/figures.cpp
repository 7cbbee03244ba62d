#include "figures.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include "faces.h"
#include "random.h"

namespace cubes {
namespace {

// Draws boxes in a figure's own coordinates, where x is forward, y is left and z is up.
struct Model {
  Renderer& renderer;
  Vec3 origin;
  float yaw = 0;
  float opacity = 1;
  float fog = 1;
  // At 0 the daylight shades the faces, and at 1 they are all equally bright.
  float glow = 0;

  void box(const Vec3& centre, const Vec3& size, const Colour& colour) const {
    const float cos = std::cos(yaw);
    const float sin = std::sin(yaw);
    const Vec3& viewer = renderer.camera().at;
    const float dx = viewer[0] - origin[0];
    const float dy = viewer[1] - origin[1];
    const Vec3 local_viewer{dx * cos + dy * sin, dy * cos - dx * sin, viewer[2] - origin[2]};
    for (const Side& side : kSides) {
      if ((local_viewer[side.axis] - centre[side.axis]) * static_cast<float>(side.sign) < size[side.axis] / 2) continue;
      Quad quad{};
      for (int i = 0; i < 4; ++i) {
        const Coord corner = side.corner(i);
        const auto at = [&](int axis) { return centre[axis] + size[axis] * (static_cast<float>(corner[axis]) - 0.5F); };
        quad[i] = {{origin[0] + at(0) * cos - at(1) * sin, origin[1] + at(0) * sin + at(1) * cos, origin[2] + at(2)},
                   colour * std::lerp(side.light, 1.0F, glow)};
      }
      renderer.draw(quad, opacity, fog);
    }
  }
  void cube(const Vec3& centre, float size, const Colour& colour) const { box(centre, {size, size, size}, colour); }
};

constexpr Colour kSkin{244, 200, 160};
constexpr Colour kCharcoal{62, 62, 74};
constexpr Colour kOrange{250, 140, 50};
constexpr std::array kLeftAndRight{1.0F, -1.0F};

Colour shirt_of(std::string_view name) {
  constexpr std::array kShirts{
      kRed, kGold, kOrange, Colour{70, 130, 240}, Colour{170, 100, 230}, Colour{40, 190, 180}, Colour{244, 130, 190}};
  return kShirts[std::hash<std::string_view>{}(name) % kShirts.size()];
}

void draw_sheep(const Model& model, float seconds) {
  model.box({-0.05F, 0, 0.52F}, {0.8F, 0.56F, 0.48F}, kWhite);
  model.cube({0.44F, 0, 0.64F + 0.04F * std::sin(seconds * 2)}, 0.3F, kCharcoal);
  for (const float side : kLeftAndRight) {
    for (const float along : {-0.3F, 0.2F}) model.box({along, side * 0.17F, 0.14F}, {0.12F, 0.12F, 0.28F}, kCharcoal);
  }
}

void draw_bird(const Model& model, float seconds) {
  model.box({0, 0, 0.4F}, {0.56F, 0.22F, 0.22F}, kWhite);
  model.box({0.35F, 0, 0.42F}, {0.16F, 0.08F, 0.08F}, kOrange);
  const float flap = 0.1F * std::sin(seconds * 10);
  for (const float side : kLeftAndRight) {
    model.box({0, side * 0.26F, 0.46F + flap}, {0.3F, 0.3F, 0.06F}, kWhite);
    model.box({-0.04F, side * 0.54F, 0.46F + 2 * flap}, {0.22F, 0.28F, 0.06F}, kCharcoal);
  }
}

void draw_pickup(Model model, net::Species species, float seconds) {
  model.yaw = seconds * 1.5F;
  model.origin[2] += 0.06F * std::sin(seconds * 3);
  if (species == net::Species::Heart) {
    for (const float side : kLeftAndRight) model.box({0, side * 0.15F, 0.55F}, {0.16F, 0.2F, 0.1F}, kRed);
    model.box({0, 0, 0.41F}, {0.16F, 0.6F, 0.18F}, kRed);
    model.box({0, 0, 0.26F}, {0.16F, 0.38F, 0.12F}, kRed);
    model.box({0, 0, 0.14F}, {0.16F, 0.14F, 0.12F}, kRed);
  } else if (species == net::Species::Crate) {
    model.cube({0, 0, 0.3F}, 0.5F, {214, 160, 90});
    for (const float height : {0.08F, 0.52F}) model.box({0, 0, height}, {0.56F, 0.56F, 0.1F}, {150, 100, 56});
  } else {
    model.box({0, 0, 0.36F}, {0.32F, 0.32F, 0.18F}, kCyan);
    model.box({0, 0, 0.36F}, {0.2F, 0.2F, 0.38F}, kCyan);
    model.box({0, 0, 0.36F}, {0.08F, 0.08F, 0.56F}, kWhite);
  }
}

// Draws a shot's path as two crossed ribbons, so that it has a width from every side. The path starts at the shooter's
// hand, below the eyes.
void draw_tracer(Renderer& renderer, const net::Explosion& explosion, float opacity) {
  const Vec3 from{explosion.fired_from.x, explosion.fired_from.y, explosion.fired_from.z - 0.35F};
  const Vec3 to = to_vec(explosion.at);
  const float yaw = std::atan2(to[1] - from[1], to[0] - from[0]);
  constexpr float kHalfWidth = 0.025F;
  for (const Vec3& across :
       {Vec3{0, 0, kHalfWidth}, Vec3{-std::sin(yaw) * kHalfWidth, std::cos(yaw) * kHalfWidth, 0}}) {
    const auto beside = [&](const Vec3& at, float side) {
      return Vec3{at[0] + across[0] * side, at[1] + across[1] * side, at[2] + across[2] * side};
    };
    renderer.draw(
        {{{beside(from, 1), kGold}, {beside(from, -1), kGold}, {beside(to, -1), kWhite}, {beside(to, 1), kWhite}}},
        opacity);
  }
}

}  // namespace

void draw_player(Renderer& renderer, const net::Player& player, float stride, float seconds) {
  const Model model{renderer, to_vec(player.at), player.yaw};
  if (player.dead) {
    constexpr Colour kGranite{170, 172, 182};
    model.box({0, 0, 0.5F}, {0.16F, 0.2F, 1}, kGranite);
    model.box({0, 0, 0.68F}, {0.15F, 0.62F, 0.2F}, kGranite);
    return;
  }
  const Colour shirt = shirt_of(player.name);
  const float swing = 0.18F * stride * std::sin(seconds * 11);
  const float gaze = std::sin(player.pitch);
  model.box({0, 0, 1}, {0.3F, 0.48F, 0.64F}, shirt);
  model.cube({0, 0, 1.52F}, 0.4F, kSkin);
  model.box({-0.02F, 0, 1.7F}, {0.46F, 0.44F, 0.14F}, shirt * 0.6F);
  for (const float side : kLeftAndRight) {
    model.box({side * swing, side * 0.12F, 0.34F}, {0.22F, 0.2F, 0.68F}, {58, 72, 120});
    model.box({-side * swing / 2, side * 0.31F, 1.02F}, {0.17F, 0.14F, 0.54F}, shirt * 0.85F);
    model.box({0.2F, side * 0.09F, 1.52F + 0.05F * gaze}, {0.03F, 0.06F, 0.08F}, kInk);
  }
  model.box({0.32F, -0.31F, 1.05F + 0.2F * gaze}, {0.56F, 0.1F, 0.13F}, kCharcoal);
}

void draw_ghost(Renderer& renderer, const Box& body) {
  const Vec3 size{body.high[0] - body.low[0], body.high[1] - body.low[1], body.high[2] - body.low[2]};
  Model{.renderer = renderer, .origin = body.centre(), .opacity = 0.35F}.box({}, size, kCyan);
}

void draw_thing(Renderer& renderer, const net::Thing& thing, float seconds) {
  const Model model{renderer, to_vec(thing.at), thing.yaw};
  if (!renderer.may_see(model.origin, 1.5F)) return;
  if (thing.species == net::Species::Sheep) {
    draw_sheep(model, seconds);
  } else if (thing.species == net::Species::Bird) {
    draw_bird(model, seconds);
  } else {
    draw_pickup(model, thing.species, seconds);
  }
}

void draw_shadow(Renderer& renderer, const net::Position& feet, const Level& level) {
  const auto ground = static_cast<float>(level.floor_under(cell_of({feet.x, feet.y, feet.z + 0.1F})));
  const Model model{.renderer = renderer, .origin = {feet.x, feet.y, ground + 0.02F}, .opacity = 0.18F};
  model.box({}, {0.6F, 0.6F, 0}, kInk);
}

void draw_highlight(Renderer& renderer, const Coord& cell) {
  Model{.renderer = renderer, .origin = Box::around(cell).centre(), .opacity = 0.18F}.cube({}, 1.02F, kWhite);
}

void draw_explosion(Renderer& renderer, const net::Explosion& explosion, float age) {
  const float spent = std::clamp(age / kExplosionLife, 0.0F, 1.0F);
  if (spent < 0.6F) draw_tracer(renderer, explosion, 0.9F - 1.5F * spent);

  const Model model{.renderer = renderer, .origin = to_vec(explosion.at), .opacity = 1 - spent * spent, .glow = 0.6F};
  Random random(static_cast<std::uint64_t>(std::abs(explosion.at.x * 4096 + explosion.at.y * 128)));
  const float spread = 1.6F * std::sqrt(spent);
  for (int spark = 0; spark < 22; ++spark) {
    const Vec3 way{random.real(-1, 1), random.real(-1, 1), random.real(-0.3F, 1.2F)};
    const Colour colour = mix(mix(kGold, kOrange, random.real(0, 1)), kRed, spent);
    model.cube({way[0] * spread, way[1] * spread, way[2] * spread}, random.real(0.15F, 0.45F) * (1 - spent), colour);
  }
  if (spent < 0.3F) model.cube({}, 0.4F + 2 * spent, mix(kWhite, kGold, spent * 3));
}

void draw_sun_and_clouds(Renderer& renderer, float seconds) {
  const Vec3& viewer = renderer.camera().at;
  const Model sun{.renderer = renderer, .origin = viewer, .yaw = 0.6F, .fog = 0, .glow = 1};
  sun.box({400, 0, 260}, {0, 48, 56}, {254, 246, 206});

  constexpr float kSkyWidth = 440;
  const Model sky{.renderer = renderer, .origin = {}, .opacity = 0.8F, .fog = 0.24F, .glow = 0.75F};
  Random random(1);
  for (int cloud = 0; cloud < 44; ++cloud) {
    const float x = std::remainder(random.real(0, kSkyWidth) + seconds, kSkyWidth) + Level::kWidth / 2.0F;
    const float y = random.real(-kSkyWidth / 2, kSkyWidth / 2) + Level::kWidth / 2.0F;
    sky.box({x, y, random.real(58, 72)}, {random.real(14, 36), random.real(10, 22), 3}, kWhite);
  }
}

}  // namespace cubes
