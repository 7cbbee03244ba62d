// Coming, watching, leaving and pausing, over good links and bad ones.
#include <algorithm>
#include <map>

#include <gtest/gtest.h>
#include <replicate/simulator.h>

#include "match.h"

namespace cubes {
namespace {

using namespace std::chrono_literals;

constexpr rep::LinkConditions kBadLink{.latency = 50ms, .jitter = 20ms, .loss = 0.1, .duplicates = 0.02};

std::map<rep::AnyId, std::string> snapshot(rep::World world) {
  std::map<rep::AnyId, std::string> objects;
  for (const rep::AnyId id : world.all()) objects[id] = world.json(id);
  return objects;
}

// One step of a player who mashes the keys.
void play_at_random(Guest& guest, Random& random) {
  if (!guest.controller) return;
  const auto any = [&] { return static_cast<std::int8_t>(random.between(-4, 4)); };
  const float yaw = random.real(-3, 3);
  guest.client.set_input(guest.player(), {.walk = {.forward = 1}, .look = true, .yaw = yaw, .jump = any() == 0});
  const int choice = random.between(0, 15);
  const auto controller = guest.controller;
  if (choice == 0) guest.client.send(net::PlaceCube{.controller = controller, .offset = {any(), any(), any()}});
  if (choice == 1) guest.client.send(net::RemoveCube{.controller = controller, .offset = {any(), any(), any()}});
  if (choice == 2)
    guest.client.send(net::Fire{.controller = controller, .yaw = yaw, .pitch = random.real(-1.5F, 1.5F)});
  if (choice == 3) guest.client.send(net::PickUp{.controller = controller});
  if (choice == 4) guest.client.send(net::Respawn{.controller = controller});
}

class CubesJoining : public testing::Test, public Match {};

TEST_F(CubesJoining, ASpectatorAlwaysHasTwentyThingsInViewButNotAll) {
  const Guest& guest = spectate();
  run(1);
  for (int second = 0; second < 60; ++second) {
    ASSERT_GE(guest.count<net::Thing>(), 20U);
    ASSERT_LT(guest.count<net::Thing>(), world.count<net::Thing>() / 2);
    run(1);
  }
  EXPECT_EQ(world.count<net::Player>(), 0U);
}

TEST_F(CubesJoining, OnlyItsOwnerSeesAControllerAndEveryoneNearSeesItsPlayer) {
  const Guest& spectator = spectate();
  const Guest& ann = play("Ann");
  run(1);
  EXPECT_FALSE(spectator.client.holds(ann.controller));
  ASSERT_TRUE(spectator.client.holds(ann.player()));
  EXPECT_EQ(spectator.client.latest(ann.player())->name, "Ann");
}

TEST_F(CubesJoining, APlayerSeesFromWhereItStandsAndNoLongerFromTheSpectatorsSpot) {
  const Guest& ann = play();
  const Guest& spectator = spectate();
  world.edit(ann.player())->at = {1, 1, 20};
  run(2);
  EXPECT_FALSE(spectator.client.holds(ann.player()));
  EXPECT_GE(ann.count<net::Thing>(), 10U);
  for (auto [id, thing] : ann.client.latest<net::Thing>()) EXPECT_FALSE(spectator.client.holds(id));
}

TEST_F(CubesJoining, AnEmptyHelloGetsAName) {
  const Guest& guest = play("");
  EXPECT_EQ(world.find(guest.player())->name, "Player " + std::to_string(guest.client.connection().id));
}

TEST_F(CubesJoining, AClientGetsTwoControllersAndNoMore) {
  Guest& guest = play();
  EXPECT_EQ(ask(guest, net::AddController{}), "Accepted");
  EXPECT_EQ(ask(guest, net::AddController{}), "TooManyControllers");
  EXPECT_EQ(world.count<net::Player>(), 2U);
}

TEST_F(CubesJoining, AClientThatAsksTheMomentItIsReadyIsNeverRefused) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    rep::SimulatedLink link({.latency = 50ms, .jitter = 50ms, .loss = 0.3}, seed);
    Guest& guest = connect(link.to(host.local()));
    run_until([&] { return guest.client.ready(); });
    EXPECT_EQ(ask(guest, net::AddController{}), "Accepted") << "with seed " << seed;
    guest.client.disconnect();
  }
}

TEST_F(CubesJoining, WhoeverLeavesTakesTheirPlayerAlong) {
  const Guest& spectator = spectate();
  Guest& ann = play();
  run_until([&] { return spectator.count<net::Player>() == 1; });
  ann.client.disconnect();
  run(1);
  EXPECT_EQ(spectator.count<net::Player>(), 0U);
  EXPECT_EQ(world.count<net::PlayerController>(), 0U);
}

TEST_F(CubesJoining, NothingChangesWhilePausedNotEvenATimer) {
  Guest& ann = play();
  ann.client.set_input(ann.player(), {.walk = {.forward = 1}, .jump = true});
  EXPECT_EQ(ask(ann, net::Fire{.controller = ann.controller, .pitch = 1.5F}), "Accepted");
  host.set_paused(true);
  const auto before = snapshot(world);
  Random random(1);
  for (int step = 0; step < 90; ++step) {
    play_at_random(ann, random);
    tick();
  }
  spectate();
  EXPECT_EQ(snapshot(world), before);
  host.set_paused(false);
  tick();
  EXPECT_NE(snapshot(world), before);
}

TEST_F(CubesJoining, RandomPlayOverBadLinksBuildsKillsAndRespawnsAndEveryLevelAgrees) {
  std::deque<rep::SimulatedLink> links;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) connect(links.emplace_back(kBadLink, seed).to(host.local()));
  for (Guest& guest : guests) {
    run_until([&] { return guest.client.ready(); });
    ASSERT_EQ(ask(guest, net::AddController{}), "Accepted");
  }
  Random random(1);
  for (int step = 0; step < 2700; ++step) {
    for (Guest& guest : guests) play_at_random(guest, random);
    tick();
  }
  host.set_paused(true);
  run(3);

  EXPECT_FALSE(game.level() == generate_level(Options{}.seed));
  EXPECT_GT(guests.front().deaths.size(), guests.size()) << "so someone respawned";
  for (const Guest& guest : guests) {
    EXPECT_TRUE(guest.level == game.level());
    EXPECT_EQ(guest.deaths, guests.front().deaths);
  }
  EXPECT_GT(host.stats().accepted, host.stats().refused / 5);
  EXPECT_EQ(host.stats().corrected_values, 0U);
}

TEST(CubesLateJoiner, LoadsAHundredThousandModificationsUnderLossWhileAnotherPlays) {
  Match match({.seed = 9, .modifications = 100'000});
  Guest& ann = match.play();
  rep::SimulatedLink link({.latency = 50ms, .loss = 0.05});
  Guest& late = match.connect(link.to(match.host.local()));
  EXPECT_EQ(match.ask(late, net::AddController{}), "NotLoaded");
  EXPECT_EQ(match.ask(ann, net::RemoveCube{.controller = ann.controller, .offset = {0, 0, -1}}), "Accepted");

  std::vector<float> progress;
  match.run_until([&] {
    progress.push_back(late.client.progress());
    return late.client.ready();
  });
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_TRUE(std::ranges::any_of(progress, [](float share) { return share > 0.4F && share < 0.6F; }));
  for (auto [id, modifications] : late.client.latest<net::Modifications>()) {
    EXPECT_GE(modifications.entries.size(), 100'000U);
  }
  match.run(1);
  EXPECT_TRUE(late.level == match.game.level());
}

}  // namespace
}  // namespace cubes
