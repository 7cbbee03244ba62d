// Who sees which objects and which of their fields.
#include <cmath>
#include <random>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

// Collects every run of 32 bits in the packets to a client, wherever it starts.
void collect_words(Peer& peer, std::set<std::uint32_t>& seen) {
  peer.link.set_filter([&seen](const rep::SimulatedPacket& packet) {
    std::uint32_t window = 0;
    for (std::size_t bit = 0; packet.direction == Direction::ToClient && bit < 8 * packet.bytes.size(); ++bit) {
      window = window >> 1U | static_cast<std::uint32_t>(packet.bytes[bit / 8] >> bit % 8) << 31U;
      seen.insert(window);
    }
    return rep::PacketFate{};
  });
}

using Visibility = Scenario;
WITH_EACH_ENCODING(Visibility);

TEST_P(Visibility, AnOwnerFieldFollowsTheOwnerThoughItIsNotTouched) {
  Peer& a = join();
  Peer& b = join();
  const auto x = world.spawn(Player{.gold = 7}, {.owner = a.id()});
  run(3);
  EXPECT_EQ(a[x].gold, 7U);
  EXPECT_EQ(b[x].gold, 0U);
  tick([&] { world.set_owner(x, b.id()); });
  EXPECT_EQ(a[x].gold, 0U);
  EXPECT_EQ(b[x].gold, 7U);
  tick([&] { world.edit(x)->gold = 8; });
  EXPECT_EQ(a[x].gold, 0U);
  EXPECT_EQ(b[x].gold, 8U);
}

TEST_P(Visibility, ATeamsSettingLiesBetweenAConnectionsAndTheOneForAll) {
  constexpr rep::Team kRed{1};
  Peer& a = join();
  Peer& b = join();
  world.set_team(a.id(), kRed);
  const auto x = world.spawn(Thing{});
  const auto holders = [&](const Action& action) {
    tick(action);
    run(3);
    return std::string(a.holds(x) ? "a" : "") + (b.holds(x) ? "b" : "");
  };
  EXPECT_EQ(holders([&] { world.hide(x); }), "");
  EXPECT_EQ(holders([&] { world.show(x, kRed); }), "a");
  EXPECT_EQ(holders([&] { world.set_team(b.id(), kRed); }), "ab");
  EXPECT_EQ(holders([&] { world.hide(x, a.id()); }), "b");
  EXPECT_EQ(holders([&] { world.reset_visibility(x, a.id()); }), "ab");
  EXPECT_EQ(holders([&] { world.hide(x, kRed); }), "");
  EXPECT_EQ(holders([&] { world.show(x); }), "");
  EXPECT_EQ(holders([&] { world.set_team(b.id(), {}); }), "b");
  EXPECT_EQ(holders([&] { world.reset_visibility(x, kRed); }), "ab");

  // The next object that takes its place must inherit none of these settings.
  world.hide(x, kRed);
  tick([&] { world.destroy(x); });
  run(3);
  const auto y = world.spawn(Thing{});
  show(y);
  world.hide(y, rep::Team{2});
  run(3);
  EXPECT_TRUE(a.holds(y));
}

TEST_P(Visibility, WhatAClientMayNotSeeIsNeverOnTheWireToIt) {
  constexpr std::uint32_t kGold = 0x9e3779b9;
  constexpr std::uint32_t kPlan = 0x7f4a7c15;
  constexpr std::uint32_t kHostOnly = 0xbf58476d;
  std::array<std::set<std::uint32_t>, 3> seen;
  for (auto& words : seen) collect_words(join(), words);
  world.set_team(peers[0].id(), {1});
  world.set_team(peers[1].id(), {1});
  world.spawn(Player{.gold = kGold, .plan = kPlan, .secret = kHostOnly}, {.owner = peers[0].id()});
  const auto edited = world.spawn(Player{}, {.owner = peers[0].id()});
  run(5);
  *world.edit(edited) = {.a = 1, .gold = kGold, .plan = kPlan, .secret = kHostOnly};
  run(5);
  const auto found = [&](int i) {
    return std::array{seen[i].contains(kGold), seen[i].contains(kPlan), seen[i].contains(kHostOnly)};
  };
  EXPECT_THAT(found(0), ElementsAre(true, true, false));
  EXPECT_THAT(found(1), ElementsAre(false, true, false));
  EXPECT_THAT(found(2), ElementsAre(false, false, false));
}

TEST_P(Visibility, AChangeToAHiddenFieldSendsNoUpdate) {
  Peer& a = join();
  const auto x = world.spawn(Player{});
  run(5);
  run(kSecond, [&] { world.edit(x)->secret = world.edit(x)->plan = ++world.edit(x)->gold; });
  EXPECT_EQ(a.client.stats().delta_updates, 0U);
}

TEST_P(Visibility, TeamObjectsAndFieldsFollowAChangeOfTeamAtOnce) {
  Peer& red = join();
  Peer& blue = join();
  Peer& turncoat = join();
  world.set_team(red.id(), {1});
  world.set_team(blue.id(), {2});
  world.set_team(turncoat.id(), {1});
  const auto orders = world.spawn(Orders{}, {.team = {1}});
  const auto guard = world.spawn(Player{.plan = 4}, {.team = {1}});
  const auto avatar = world.spawn(Player{.plan = 5}, {.owner = turncoat.id()});
  const auto view = [&](const Peer& peer) {
    return std::tuple(peer.holds(orders), peer[guard].plan, peer[avatar].plan);
  };
  run(5);
  EXPECT_EQ(view(red), std::tuple(true, 4U, 5U));
  EXPECT_EQ(view(blue), std::tuple(false, 0U, 0U));
  EXPECT_EQ(view(turncoat), std::tuple(true, 4U, 5U));

  tick([&] { world.set_team(turncoat.id(), {2}); });
  EXPECT_EQ(view(red), std::tuple(true, 4U, 0U));
  EXPECT_EQ(view(blue), std::tuple(false, 0U, 5U));
  EXPECT_EQ(view(turncoat), std::tuple(false, 0U, 5U));

  tick([&] {
    world.set_team(orders, {2});
    world.set_team(guard, {2});
  });
  EXPECT_EQ(view(red), std::tuple(false, 0U, 0U));
  EXPECT_EQ(view(blue), std::tuple(true, 4U, 5U));
}

TEST_P(Visibility, HavingNoTeamIsNotATeam) {
  Peer& a = join();
  const auto orders = world.spawn(Orders{});
  const auto x = world.spawn(Player{.plan = 4});
  run(3);
  EXPECT_FALSE(a.holds(orders));
  EXPECT_EQ(a[x].plan, 0U);
}

TEST_P(Visibility, AnOwnerSeesItsObjectsAtAnyDistanceUntilTheyChangeHands) {
  Peer& a = join_unsmoothed();
  Peer& b = join_unsmoothed();
  const auto purse = world.spawn(Purse{}, {.owner = a.id()});
  const auto scout = world.spawn(Thing{.at = kFarAway}, {.owner = a.id()});
  run(3);
  EXPECT_THAT(a.announced(), testing::UnorderedElementsAre(purse, scout));
  EXPECT_THAT(b.announced(), IsEmpty());
  tick([&] {
    for (const rep::AnyId id : world.owned(a.id())) world.set_owner(id, b.id());
  });
  EXPECT_THAT(a.announced(), IsEmpty());
  EXPECT_THAT(b.announced(), testing::UnorderedElementsAre(purse, scout));
}

TEST_P(Visibility, ShowAndHideOverrideDistanceButNeverTheAudience) {
  Peer& a = join();
  Peer& b = join();
  const auto near = world.spawn(Thing{});
  const auto far = world.spawn(Thing{.at = kFarAway});
  show(world.spawn(Purse{}), &a);
  show(world.spawn(Brain{}));
  hide(near);
  show(near, &a);
  show(far);
  hide(far, &a);
  settle();
  EXPECT_THAT(a.announced(), ElementsAre(near));
  EXPECT_THAT(b.announced(), ElementsAre(far));
  reset_visibility(near, &a);
  reset_visibility(far);
  settle();
  EXPECT_THAT(a.announced(), IsEmpty());
  EXPECT_THAT(b.announced(), IsEmpty());
}

TEST_P(Visibility, InsideTheRadiusIsAlwaysSeenAndATenthBeyondItNever) {
  start({.budget = 60'000, .fixed_budget = true});
  Peer& a = join();
  look(a.id(), {}, 0);
  const auto avatar = spawn_avatar(a);
  const auto things = spawn_things(150);
  std::mt19937 random(1);
  const auto roam = [&](Vec3& at, float leap) {
    const float reach = random() % 100 == 0 ? leap : 3;
    for (float* axis : {&at.x, &at.y, &at.z}) {
      *axis = std::clamp(*axis + reach * (static_cast<float>(random() % 201) / 100 - 1), -120.0F, 120.0F);
    }
  };
  for (int i = 0; i < 15 * kSecond; ++i) {
    tick([&] {
      roam(world.edit(avatar)->at, 200);
      for (std::size_t moving = 0; moving < 100; ++moving) roam(world.edit(things[moving])->at, 200);
    });
    // An object that has just left may enter again once its removal is acknowledged.
    tick();
    const Vec3 eye = world.find(avatar)->at;
    for (const auto [id, thing] : world.all<Thing>()) {
      const float distance = std::hypot(thing.at.x - eye.x, thing.at.y - eye.y, thing.at.z - eye.z);
      ASSERT_TRUE(a.holds(id) ? distance <= 1.1F * kRadius : distance > kRadius) << distance << " in round " << i;
    }
  }
}

TEST_P(Visibility, AnObjectThatHoversAtTheRadiusDoesNotFlicker) {
  Peer& a = join();
  const auto crossing = world.spawn(Thing{.at = {99, 0, 0}});
  const auto outside = world.spawn(Thing{.at = kFarAway});
  run(5 * kSecond, [&] {
    world.edit(crossing)->at.x = now() % 2 == 0 ? 99 : 103;
    world.edit(outside)->at.x = now() % 2 == 0 ? 101 : 115;
  });
  EXPECT_EQ(a.client.stats().full_updates, 1U);
  EXPECT_EQ(a.client.stats().removals, 0U);
  EXPECT_TRUE(a.holds(crossing));
}

TEST_P(Visibility, ATeleportChangesTheViewInTheSameTick) {
  Peer& a = join_unsmoothed();
  look(a.id(), {}, 0);
  const auto avatar = spawn_avatar(a);
  const auto here = world.spawn(Thing{});
  const auto there = world.spawn(Thing{.at = kFarAway});
  run(5);
  tick([&] { world.edit(avatar)->at = kFarAway; });
  EXPECT_THAT(a.announced(), testing::UnorderedElementsAre(avatar, there));
  run(5);
  tick([&] { std::swap(world.edit(here)->at, world.edit(there)->at); });
  EXPECT_THAT(a.announced(), testing::UnorderedElementsAre(avatar, here));
}

TEST_P(Visibility, ATypesRadiusReplacesTheViewpoints) {
  Peer& a = join();
  const auto beacon = world.spawn(Beacon{.at = {490, 0, 0}});
  world.spawn(Beacon{.at = {560, 0, 0}});
  world.spawn(Thing{.at = {490, 0, 0}});
  run(3);
  EXPECT_THAT(a.announced(), ElementsAre(beacon));
}

TEST_P(Visibility, SeveralViewpointsAddUpAndCanBeTakenAway) {
  Peer& a = join();
  const auto avatar = spawn_avatar(a, {0, 500, 0}, 20);
  look(a.id(), kFarAway, 10, 1);
  look(a.id(), {50, 0, 0}, kRadius, 2);
  const auto shared = world.spawn(Thing{.at = {25, 0, 0}});
  const auto by_camera = world.spawn(Thing{.at = kFarAway});
  const auto by_avatar = world.spawn(Thing{.at = {0, 515, 0}});
  run(3);
  EXPECT_THAT(a.announced(), testing::UnorderedElementsAre(avatar, shared, by_camera, by_avatar));
  look(a.id(), {}, 0, 0);
  look(a.id(), {}, 0, 1);
  world.destroy(avatar);
  run(3);
  EXPECT_THAT(a.announced(), ElementsAre(shared));
  EXPECT_THAT(a.story[shared], ElementsAre("appeared 0"));
}

TEST_P(Visibility, DistanceIsMeasuredAlongTheChosenAxes) {
  for (const rep::Axes axes : {rep::Axes::XYZ, rep::Axes::XY, rep::Axes::XZ}) {
    peers.clear();
    start({.axes = axes});
    Peer& a = join();
    look(a.id(), {0, 300, 600});
    const auto along_y = world.spawn(Thing{.at = {0, 800, 600}});
    const auto along_z = world.spawn(Thing{.at = {0, 300, 100}});
    const auto corner = world.spawn(Thing{.at = {68, 368, 668}});
    settle();
    EXPECT_EQ(a.holds(along_y), axes == rep::Axes::XZ);
    EXPECT_EQ(a.holds(along_z), axes == rep::Axes::XY);
    EXPECT_EQ(a.holds(corner), axes != rep::Axes::XYZ);
  }
}

TEST_P(Visibility, ASmallViewpointFindsWhatDriftedUnderALargeOne) {
  Peer& a = join();
  Peer& b = join();
  look(a.id(), {}, 1000);
  look(b.id(), {}, 1000);
  const auto id = world.spawn(Thing{.at = {-1, 500, 0}});
  run(3);
  look(b.id(), {-1900, 0, 0}, 1000);
  run(kSecond);
  tick([&] { world.edit(id)->at.x = 12; });
  look(b.id(), {12, 500, 0}, 10);
  run_until([&] { return b.holds(id); }, 5);
}

}  // namespace
}  // namespace scenario
