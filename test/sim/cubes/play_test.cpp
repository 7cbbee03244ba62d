// What players may do, and why they are refused.
#include <numbers>

#include <gmock/gmock.h>
#include <replicate/simulator.h>

#include "combat.h"
#include "match.h"
#include "movement.h"
#include "things.h"

namespace cubes {
namespace {

using net::Material;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

// Ann and Bob stand four metres apart on a beach with no animals to stray into their shots.
class CubesPlay : public testing::Test, public Match {
 protected:
  CubesPlay() {
    for (auto [id, thing] : world.all<net::Thing>()) world.destroy(id);
    spot = middle_of_floor(find_beach(game.level()));
    world.edit(ann.player())->at = spot;
    world.edit(bob.player())->at = {spot.x + 4, spot.y, spot.z};
    run(0.5F);
  }

  Coord from_ann(int x, int y, int z) const {
    const Coord feet = cell_of(to_vec(spot));
    return {feet[0] + x, feet[1] + y, feet[2] + z};
  }

  rep::Id<net::Thing> put(net::Species species, float ahead) {
    const net::Position at{spot.x + ahead, spot.y, spot.z};
    return world.spawn(net::Thing{.at = at, .species = species, .home = at, .resting = true, .whim_wait = 1000});
  }

  // Asks, and then waits until the action is allowed again and its results have arrived.
  template <class T>
  std::string act(Guest& guest, T message) {
    message.controller = guest.controller;
    std::string outcome = ask(guest, message);
    run(0.5F);
    return outcome;
  }

  void ann_kills_bob() {
    EXPECT_EQ(act(ann, net::Fire{}), "Accepted");
    EXPECT_EQ(act(ann, net::Fire{}), "Accepted");
  }

  static const net::PlayerController& seat(const Guest& guest) { return *guest.client.latest(guest.controller); }

  Guest& ann = play("Ann");
  Guest& bob = play("Bob");
  net::Position spot;
};

TEST_F(CubesPlay, InputWalksAPlayerAndOthersSeeExactlyWhereItStops) {
  ann.client.set_input(ann.player(), {.walk = {.forward = 1}});
  run(0.5F);
  ann.client.set_input(ann.player(), {});
  run(1);
  EXPECT_NEAR(world.find(ann.player())->at.x - spot.x, kWalkSpeed / 2, 1);
  EXPECT_EQ(to_vec(bob.client.latest(ann.player())->at), to_vec(world.find(ann.player())->at));
}

TEST_F(CubesPlay, AShotAtWhereARunnerWasShownHitsAcrossALagOf150Milliseconds) {
  rep::SimulatedLink link({.latency = std::chrono::milliseconds(75)});
  Guest& cat = connect(link.to(host.local()), "Cat");
  run_until([&] { return cat.client.ready(); });
  cat.client.send(net::AddController{});
  run_until([&] { return cat.controller && cat.client.holds(cat.player()); });
  // The host holds both players high in the sky, where a shot that misses strikes nothing near.
  const net::Position perch{60, 64, 40};
  net::Position runner{70, 50, 40};
  const auto advance = [&](int ticks) {
    for (; ticks > 0; --ticks) {
      runner.y += kWalkSpeed / Game::config.tick_rate;
      for (const auto& [id, at] : {std::pair(cat.player(), perch), std::pair(bob.player(), runner)}) {
        world.edit(id)->at = at;
        world.edit(id)->velocity = {};
      }
      tick();
    }
  };
  advance(70);

  const net::Position seen = cat.client.shown(bob.player())->at;
  ASSERT_GT(runner.y - seen.y, 2 * kPlayerHalfWidth);
  const float yaw = std::atan2(seen.y - perch.y, seen.x - perch.x);
  cat.client.send(net::Fire{.controller = cat.controller, .yaw = yaw, .pitch = -0.05F});
  advance(15);
  EXPECT_EQ(world.find(bob.player())->health, 100 - kDirectDamage);
}

TEST_F(CubesPlay, ACubePlacedAndRemovedShowsForEveryoneAndTakesOneEntry) {
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {2, 0, 0}, .material = Material::Planks}), "Accepted");
  EXPECT_EQ(bob.level.at(from_ann(2, 0, 0)), Material::Planks);
  EXPECT_EQ(seat(ann).cubes, 39);

  EXPECT_EQ(act(bob, net::RemoveCube{.offset = {-2, 0, 0}}), "Accepted");
  EXPECT_EQ(ann.level.at(from_ann(2, 0, 0)), Material::Air);
  EXPECT_EQ(seat(bob).cubes, 41);
  for (auto [id, modifications] : ann.client.latest<net::Modifications>()) EXPECT_EQ(modifications.entries.size(), 1U);
}

TEST_F(CubesPlay, APlayerFallsIntoTheHoleThatItDigs) {
  EXPECT_EQ(act(ann, net::RemoveCube{.offset = {0, 0, -1}}), "Accepted");
  EXPECT_EQ(bob.client.latest(ann.player())->at.z, spot.z - 1);
}

TEST_F(CubesPlay, BuildingIsRefusedWithAReasonAndChangesNothing) {
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {4, 4, 4}}), "OutOfReach");
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {0, 0, -1}}), "Occupied");
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {4, 0, 1}}), "Occupied");
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {2, 0, 0}, .material = Material::Bedrock}), "BadMaterial");
  EXPECT_EQ(act(ann, net::RemoveCube{.offset = {4, 4, -4}}), "OutOfReach");
  EXPECT_EQ(act(ann, net::RemoveCube{.offset = {2, 0, 0}}), "NothingThere");
  world.edit(ann.controller)->cubes = 0;
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {2, 0, 0}}), "NoCubesLeft");
  EXPECT_TRUE(game.level() == generate_level(Options{}.seed));
}

TEST_F(CubesPlay, AFullListOfModificationsRefusesNewCellsButNotOldOnes) {
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {2, 0, 0}}), "Accepted");
  for (auto [id, modifications] : world.edit_all<net::Modifications>()) {
    modifications.entries.resize(decltype(modifications.entries)::max_size(), {.material = Material::Bedrock});
  }
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {2, 0, 1}}), "LevelFull");
  EXPECT_EQ(game.level().at(from_ann(2, 0, 1)), Material::Air);
  EXPECT_EQ(act(ann, net::RemoveCube{.offset = {2, 0, 0}}), "Accepted");
}

TEST_F(CubesPlay, ActingAgainAtOnceIsTooSoon) {
  const net::Fire skyward{.controller = ann.controller, .pitch = 1.5F};
  ann.client.send(skyward);
  EXPECT_EQ(ask(ann, skyward), "TooSoon");
  ann.client.send(net::PlaceCube{.controller = ann.controller, .offset = {2, 0, 0}});
  EXPECT_EQ(ask(ann, net::RemoveCube{.controller = ann.controller, .offset = {2, 0, 0}}), "TooSoon");
  run(kFireInterval);
  EXPECT_EQ(ask(ann, skyward), "Accepted");
}

TEST_F(CubesPlay, NobodyActsThroughAnothersControllerOrNone) {
  for (const auto controller : {ann.controller, rep::Id<net::PlayerController>{}}) {
    EXPECT_EQ(ask(bob, net::Fire{.controller = controller}), "NotYours");
    EXPECT_EQ(ask(bob, net::PlaceCube{.controller = controller}), "NotYours");
    EXPECT_EQ(ask(bob, net::RemoveCube{.controller = controller}), "NotYours");
    EXPECT_EQ(ask(bob, net::PickUp{.controller = controller}), "NotYours");
    EXPECT_EQ(ask(bob, net::Respawn{.controller = controller}), "NotYours");
  }
}

TEST_F(CubesPlay, APickupGoesToTheFirstWhoAsksAndAnotherTakesItsPlace) {
  const auto gem = put(net::Species::Gem, 2);
  EXPECT_EQ(act(ann, net::PickUp{.thing = gem}), "Accepted");
  EXPECT_EQ(act(bob, net::PickUp{.thing = gem}), "Gone");
  EXPECT_EQ(seat(ann).gems, 1);
  EXPECT_FALSE(bob.client.holds(gem));
  EXPECT_EQ(bob.count<net::Thing>(), 1U);
}

TEST_F(CubesPlay, OnlyPickupsInReachCanBePickedUp) {
  EXPECT_EQ(act(ann, net::PickUp{.thing = put(net::Species::Crate, 5.4F)}), "OutOfReach");
  EXPECT_EQ(act(ann, net::PickUp{.thing = put(net::Species::Sheep, 1)}), "NotAPickup");
}

TEST_F(CubesPlay, NamingNothingPicksUpTheNearestPickup) {
  put(net::Species::Sheep, 1);
  put(net::Species::Gem, 3);
  put(net::Species::Heart, 2);
  world.edit(ann.player())->health = 70;
  EXPECT_EQ(act(ann, net::PickUp{}), "Accepted");
  EXPECT_EQ(ann.client.latest(ann.player())->health, 100);
}

TEST_F(CubesPlay, TwoHitsKillAndEveryoneHearsOfIt) {
  Guest& spectator = spectate();
  ann_kills_bob();
  EXPECT_TRUE(ann.client.latest(bob.player())->dead);
  EXPECT_EQ(seat(ann).kills, 1);
  EXPECT_EQ(seat(bob).deaths, 1);
  EXPECT_THAT(spectator.deaths, ElementsAre(Pair("Ann", "Bob")));
  ASSERT_EQ(bob.explosions.size(), 2U);
  EXPECT_NEAR(bob.explosions[0].at.x, spot.x + 4 - kPlayerHalfWidth, 0.1);
}

TEST_F(CubesPlay, AWallStopsAShotAndItsBlastHurtsTheShooter) {
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {2, 0, 0}}), "Accepted");
  EXPECT_EQ(act(ann, net::PlaceCube{.offset = {2, 0, 1}}), "Accepted");
  EXPECT_EQ(act(ann, net::Fire{}), "Accepted");
  EXPECT_EQ(world.find(bob.player())->health, 100);
  EXPECT_LT(world.find(ann.player())->health, 100);
  EXPECT_THAT(bob.deaths, IsEmpty());
}

TEST_F(CubesPlay, AnAnimalThatIsShotIsReplaced) {
  const auto sheep = put(net::Species::Sheep, 2);
  run_until([&] { return ann.client.shown(sheep) != nullptr; });
  EXPECT_EQ(act(ann, net::Fire{.pitch = -0.55F}), "Accepted");
  EXPECT_FALSE(bob.client.holds(sheep));
  EXPECT_EQ(world.count<net::Thing>(), 1U);
}

TEST_F(CubesPlay, TheDeadCanOnlyWaitAndRespawn) {
  EXPECT_EQ(act(bob, net::Respawn{}), "StillAlive");
  ann_kills_bob();
  const auto corpse = bob.player();
  EXPECT_EQ(act(bob, net::Fire{.yaw = std::numbers::pi_v<float>}), "Dead");
  EXPECT_EQ(act(bob, net::Respawn{}), "TooSoon");

  run(kRespawnDelay);
  EXPECT_EQ(act(bob, net::Respawn{}), "Accepted");
  EXPECT_FALSE(ann.client.holds(corpse));
  const net::Player* reborn = bob.client.latest(bob.player());
  ASSERT_NE(reborn, nullptr);
  EXPECT_EQ(reborn->health, 100);
  EXPECT_EQ(reborn->name, "Bob");
}

}  // namespace
}  // namespace cubes
