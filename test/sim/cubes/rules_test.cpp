// The parts of Cubes that need no host: terrain, movement, the weapon's geometry and roaming.
#include <cmath>
#include <map>
#include <numbers>

#include <gtest/gtest.h>
#include <replicate/value.h>

#include "movement.h"
#include "random.h"
#include "terrain.h"
#include "things.h"
#include "weapon.h"

namespace cubes {
namespace {

using net::Material;

constexpr float kDt = 1.0F / 30;
constexpr float kPi = std::numbers::pi_v<float>;
constexpr net::Move kForward{.walk = {.forward = 1}};

void fill(Level& level, const Coord& low, const Coord& high, Material material) {
  for (int x = low[0]; x <= high[0]; ++x) {
    for (int y = low[1]; y <= high[1]; ++y) {
      for (int z = low[2]; z <= high[2]; ++z) level.set({x, y, z}, material);
    }
  }
}

template <class Visit>
void for_each_cell(Visit visit) {
  for (int x = 0; x < Level::kWidth; ++x) {
    for (int y = 0; y < Level::kWidth; ++y) {
      for (int z = 0; z < Level::kHeight; ++z) visit(Coord{x, y, z});
    }
  }
}

TEST(CubesTerrain, IsTheSameOnEveryMachine) {
  const Level level = generate_level(1);
  std::uint64_t hash = 0;
  for_each_cell([&](const Coord& cell) { hash = hash * 31 + static_cast<std::uint64_t>(level.at(cell)); });
  EXPECT_EQ(hash, 6988216464170475115U);
  EXPECT_FALSE(level == generate_level(2));
}

TEST(CubesTerrain, HasLandSeaAndTreesOnASolidBed) {
  for (const std::uint32_t seed : {0U, 7U, 0xffffffffU}) {
    const Level level = generate_level(seed);
    std::map<Material, int> counts;
    int holes = 0;
    for_each_cell([&](const Coord& cell) {
      ++counts[level.at(cell)];
      holes += cell[2] < kSeaBed && !level.solid(cell) ? 1 : 0;
    });
    EXPECT_EQ(holes, 0);
    for (const Material material : {Material::Water, Material::Sand, Material::Grass, Material::Wood}) {
      EXPECT_GT(counts[material], 100) << net::name(material) << " with seed " << seed;
    }
  }
}

auto state(const net::Player& player) {
  return std::array{player.at.x,       player.at.y,       player.at.z, player.velocity.x,
                    player.velocity.y, player.velocity.z, player.yaw,  player.pitch};
}

// A player on a floor whose top is at height 1, rounded after every step as a predicted object is.
class CubesMovement : public testing::Test {
 protected:
  CubesMovement() { fill(level, {0, 0, 0}, {Level::kWidth - 1, Level::kWidth - 1, 0}, Material::Stone); }

  void run(int steps, const net::Move& input = {}) {
    for (int i = 0; i < steps; ++i) {
      move(player, input, level, kDt);
      player = replicate::rounded(player);
    }
  }

  Level level;
  net::Player player{.at = {10.5F, 10.5F, 1}};
};

TEST_F(CubesMovement, WalksWhereThePlayerFacesAndNoFasterDiagonally) {
  run(15, {.walk = {1, 1}, .look = true, .yaw = kPi / 4});
  const net::Position before = player.at;
  run(30, {.walk = {1, 1}, .look = true, .yaw = kPi / 4});
  EXPECT_NEAR(player.at.x, before.x, 0.01);
  EXPECT_NEAR(player.at.y - before.y, kWalkSpeed, 0.15);
}

TEST_F(CubesMovement, ComesToAnExactRestAndKeepsFacingWhenInputStops) {
  run(10, {.walk = {1, 0.3F}, .look = true, .yaw = kPi / 2, .jump = true});
  run(30);
  const auto rested = state(player);
  run(30);
  EXPECT_EQ(state(player), rested);
  EXPECT_EQ(state(player), (std::array{player.at.x, player.at.y, 1.0F, 0.0F, 0.0F, 0.0F, kPi / 2, 0.0F}));
}

TEST_F(CubesMovement, StopsFlushAgainstAWall) {
  fill(level, {13, 0, 1}, {13, 20, 1}, Material::Brick);
  run(60, kForward);
  EXPECT_EQ(player.at.x, 13 - kPlayerHalfWidth);
}

TEST_F(CubesMovement, JumpsOntoOneCubeButNotTwo) {
  fill(level, {13, 0, 1}, {30, 20, 1}, Material::Brick);
  fill(level, {16, 0, 2}, {30, 20, 3}, Material::Brick);
  run(120, {.walk = {.forward = 1}, .jump = true});
  run(30);
  EXPECT_EQ(player.at.x, 16 - kPlayerHalfWidth);
  EXPECT_EQ(player.at.z, 2);
}

TEST_F(CubesMovement, LandsOnAThinFloorEvenInOneLongStep) {
  level.set({10, 10, 5}, Material::Planks);
  player.at.z = 31;
  move(player, {}, level, 2);
  EXPECT_EQ(player.at.z, 6);
}

TEST_F(CubesMovement, SwimsUpAndOutOntoTheShore) {
  fill(level, {0, 0, 1}, {14, 20, 3}, Material::Water);
  fill(level, {15, 0, 1}, {60, 20, 3}, Material::Sand);
  run(90, {.walk = {.forward = 1}, .jump = true});
  run(30);
  EXPECT_GT(player.at.x, 15);
  EXPECT_EQ(player.at.z, 4);
}

TEST_F(CubesMovement, ChangesNothingInAStepOfNoLength) {
  run(3, {.walk = {.forward = 1}, .jump = true});
  const auto before = state(player);
  move(player, {.walk = {-1, 1}, .look = true, .yaw = 2, .pitch = 1, .jump = true}, level, 0);
  EXPECT_EQ(state(player), before);
}

TEST_F(CubesMovement, IgnoresTheInputOfTheDead) {
  player.dead = true;
  const auto before = state(player);
  run(10, {.walk = {.forward = 1}, .look = true, .yaw = 2, .jump = true});
  EXPECT_EQ(state(player), before);
}

TEST_F(CubesMovement, NeverEntersACubeOrLeavesTheLevelUnderRandomInput) {
  level = generate_level(3);
  player.at = {2.5F, 2.5F, static_cast<float>(level.surface(2, 2))};
  Random random(3);
  net::Move input{.walk = {.forward = 1}, .look = true};
  for (int step = 0; step < 30'000; ++step) {
    if (step % 60 == 0) input.yaw = random.real(-kPi, kPi);
    input.jump = random.between(0, 3) == 0;
    run(1, input);
    const Box box = body(player);
    for (int corner = 0; corner < 8; ++corner) {
      Vec3 point{};
      for (int axis = 0; axis < 3; ++axis) point[axis] = corner >> axis & 1 ? box.high[axis] - 0.001F : box.low[axis];
      ASSERT_FALSE(level.solid(cell_of(point))) << "at step " << step;
    }
  }
}

TEST(CubesWeapon, StopsAtTheFirstSolidCubeInRange) {
  Level level;
  level.set({12, 10, 5}, Material::Water);
  level.set({15, 10, 5}, Material::Stone);
  const Ray ray = aim({10.5F, 10.5F, 5.5F}, 0, 0);
  EXPECT_EQ(trace(ray, level, 10), 4.5F);
  EXPECT_EQ(trace(ray, level, 4), std::nullopt);
  EXPECT_NEAR(trace(aim(ray.origin, kPi, -kPi / 4), level, 10).value(), 5.5 * std::numbers::sqrt2, 0.001);
}

TEST(CubesWeapon, HitsABoxAheadButNotOneBesideOrBehind) {
  const Ray ray = aim({10.5F, 10.5F, 5.5F}, 0, 0);
  EXPECT_EQ(trace(ray, Box::around({14, 10, 5})), 3.5F);
  EXPECT_EQ(trace(ray, Box::around({14, 11, 5})), std::nullopt);
  EXPECT_EQ(trace(ray, Box::around({7, 10, 5})), std::nullopt);
}

TEST(CubesWeapon, BlastFadesWithDistanceAndBehindCover) {
  Level level;
  const Vec3 blast{10.5F, 10.5F, 5.5F};
  EXPECT_GT(blast_damage(blast, Box::around({11, 10, 5}), level), blast_damage(blast, Box::around({12, 10, 5}), level));
  EXPECT_GT(blast_damage(blast, Box::around({12, 10, 5}), level), 0);
  EXPECT_EQ(blast_damage(blast, Box::around({14, 10, 5}), level), 0);
  level.set({11, 10, 5}, Material::Stone);
  EXPECT_EQ(blast_damage(blast, Box::around({12, 10, 5}), level), 0);
}

TEST(CubesThings, RoamButStayNearHomeAndInsideTheLevel) {
  const Level level = generate_level(1);
  Random random(1);
  for (const net::Position& home : thing_homes()) {
    net::Thing thing = make_thing(home, level, random);
    const Vec3 start = to_vec(thing.at);
    for (int step = 0; step < 1800; ++step) {
      roam(thing, level, random, kDt);
      ASSERT_LE(std::hypot(thing.at.x - home.x, thing.at.y - home.y), kLeash);
      ASSERT_TRUE(thing.at.z >= kSeaBed && thing.at.z < kSkyHeight);
    }
    EXPECT_NE(to_vec(thing.at), start);
  }
}

}  // namespace
}  // namespace cubes
