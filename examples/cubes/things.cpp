#include "things.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "counters.h"

namespace cubes {
namespace {

using net::Species;

constexpr float kPi = std::numbers::pi_v<float>;
// How fast a thing rises or sinks, in metres a second.
constexpr float kClimbSpeed = 5;

struct Habits {
  float speed;
  // How far above the ground the thing stays, in metres.
  float altitude;
  int percent_resting;
};

Habits habits(Species species) {
  if (species == Species::Sheep) return {.speed = 1.5F, .altitude = 0, .percent_resting = 35};
  if (species == Species::Bird) return {.speed = 3.5F, .altitude = 5, .percent_resting = 0};
  return {.speed = 0.5F, .altitude = 0.25F, .percent_resting = 50};
}

// The height towards which a thing rises or sinks. Birds fly over everything. Other things keep to the floor that they
// are on, and can climb one cube.
float resting_height(const net::Thing& thing, const Level& level) {
  const auto [x, y, z] = cell_of(to_vec(thing.at));
  const int floor = thing.species == Species::Bird ? level.surface(x, y) : level.floor_under({x, y, z});
  return static_cast<float>(floor) + habits(thing.species).altitude;
}

bool may_enter(const net::Thing& thing, const net::Position& at, const Level& level) {
  if (std::hypot(at.x - thing.home.x, at.y - thing.home.y) > kLeash) return false;
  const auto [x, y, z] = cell_of(to_vec(at));
  return !level.solid({x, y, z + 1});
}

void change_mind(net::Thing& thing, Random& random) {
  thing.yaw = random.real(-kPi, kPi);
  thing.resting = random.between(0, 99) < habits(thing.species).percent_resting;
  thing.whim_wait = random.real(1, 4);
}

void advance(net::Thing& thing, const Level& level, float dt) {
  const float travel = habits(thing.species).speed * dt;
  const net::Position next{thing.at.x + std::cos(thing.yaw) * travel, thing.at.y + std::sin(thing.yaw) * travel,
                           thing.at.z};
  if (may_enter(thing, next, level)) {
    thing.at = next;
  } else {
    constexpr float kTurnSpeed = 8;
    thing.yaw = std::remainder(thing.yaw + kTurnSpeed * dt, 2 * kPi);
  }
}

}  // namespace

std::vector<net::Position> thing_homes() {
  constexpr int kRows = 18;
  constexpr float kSpacing = (Level::kWidth - 2 * kLeash) / kRows;
  const auto along = [](int row) { return kLeash + (static_cast<float>(row) + 0.5F) * kSpacing; };
  std::vector<net::Position> homes;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kRows; ++column) homes.push_back({along(row), along(column), 0});
  }
  return homes;
}

net::Thing make_thing(const net::Position& home, const Level& level, Random& random) {
  constexpr std::array kOnLand{Species::Sheep, Species::Sheep, Species::Sheep, Species::Bird,
                               Species::Heart, Species::Crate, Species::Gem,   Species::Gem};
  constexpr std::array kAtSea{Species::Bird, Species::Crate};
  const auto any_of = [&](const auto& list) { return list[random.next() % list.size()]; };

  net::Thing thing{.home = home};
  thing.at.x = home.x + random.real(-kLeash / 2, kLeash / 2);
  thing.at.y = home.y + random.real(-kLeash / 2, kLeash / 2);
  const int x = floor_int(thing.at.x);
  const int y = floor_int(thing.at.y);
  const int surface = level.surface(x, y);
  thing.species = level.at({x, y, surface - 1}) == net::Material::Water ? any_of(kAtSea) : any_of(kOnLand);
  thing.at.z = static_cast<float>(surface) + habits(thing.species).altitude;
  change_mind(thing, random);
  return thing;
}

void roam(net::Thing& thing, const Level& level, Random& random, float dt) {
  count_down(thing.whim_wait, dt);
  if (thing.whim_wait == 0) change_mind(thing, random);
  if (!thing.resting) advance(thing, level, dt);
  thing.at.z = std::clamp(resting_height(thing, level), thing.at.z - kClimbSpeed * dt, thing.at.z + kClimbSpeed * dt);
}

void collect(Species species, net::PlayerController& controller, net::Player& player) {
  if (species == Species::Heart) add(player.health, 50, net::Player{}.health);
  if (species == Species::Crate) add(controller.cubes, 20);
  if (species == Species::Gem) add(controller.gems, 1);
}

}  // namespace cubes
