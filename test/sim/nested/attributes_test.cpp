// Defaults, and attributes that stand deep inside an object.
#include <limits>
#include <set>

#include "match.h"

namespace nested {
namespace {

using Attributes = Match;

TEST_P(Attributes, DefaultsOfStringsAndInfiniteOnesArriveAndCanBeLeftAndRegained) {
  EXPECT_EQ(*other.client.latest(id), Creature{});
  EXPECT_EQ(other.client.latest(id)->title, "Stranger");
  for (const Creature& next : {Creature{.title = "", .sight = -std::numeric_limits<float>::infinity()}, Creature{}}) {
    edit() = next;
    run(1s);
    EXPECT_EQ(*other.client.latest(id), next);
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_P(Attributes, AnAudienceInsideAPartOrAnEntryHolds) {
  edit().burning = {.heat = 1, .secret = 5};
  edit().items.set({.uid = 1, .count = 2, .worth = 30, .seed = 40, .contents = {{.uid = 2, .worth = 50}}});
  run(1s);
  const Creature& own = *owner.client.latest(id);
  EXPECT_EQ(own.burning->secret, 5);
  EXPECT_EQ(own.items.at(1), (Item{.uid = 1, .count = 2, .worth = 30, .contents = {{.uid = 2, .worth = 50}}}));
  const Creature& seen = *other.client.latest(id);
  EXPECT_EQ(seen.burning, Burning{.heat = 1});
  EXPECT_EQ(seen.items.at(1), (Item{.uid = 1, .count = 2, .contents = {{.uid = 2}}}));
}

TEST_P(Attributes, AChangeThatAClientMayNotSeeSendsItNoUpdate) {
  edit().items[1].contents[2];
  run(1s);
  const std::uint64_t before = other.client.stats().delta_updates;
  edit().items[1].contents[2].worth = 9;
  edit().items[1].seed = 9;
  run(1s);
  EXPECT_EQ(other.client.stats().delta_updates, before);
  EXPECT_EQ(owner.client.latest(id)->items.at(1).contents.at(2).worth, 9);
}

TEST_P(Attributes, SmoothFieldsOfPartsAndOfEntriesAreDrawnBetweenTicks) {
  edit().burning.emplace();
  script = [&] {
    ++edit().burning->heat;
    ++edit().limbs[3].reach;
  };
  run(2s);
  std::set<float> heats;
  std::set<float> reaches;
  other.draw = [&] {
    heats.insert(other.client.shown(id)->burning->heat);
    reaches.insert(other.client.shown(id)->limbs.at(3).reach);
  };
  run(1s);
  EXPECT_GT(heats.size(), 90);
  EXPECT_GT(reaches.size(), 90);
}

TEST_P(Attributes, APartIsNeverDrawnOnItsWayFromOrToItsDefaults) {
  std::set<float> heats;
  other.draw = [&] {
    if (const auto& burning = other.client.shown(id)->burning) heats.insert(burning->heat);
  };
  script = [&] {
    edit().burning.reset();
    if (world.tick() % 10 < 5) edit().burning = {.heat = 100};
  };
  run(3s);
  EXPECT_THAT(heats, ElementsAre(100));
}

TEST_P(Attributes, APositionInAPartOrOfIntegersDecidesWhoSeesTheObject) {
  const auto critter = world.spawn(Critter{.physics = Physics{{300, 0}}});
  const auto wall = world.spawn(Wall{{-300, 0}});
  run(1s);
  EXPECT_FALSE(other.client.latest(critter) || other.client.latest(wall));
  // Without its part, the critter stays where it was, and does not fall to the origin.
  world.edit(critter)->physics.reset();
  run(1s);
  EXPECT_FALSE(other.client.latest(critter));
  world.edit(critter)->physics = {.at = {5, 0}};
  world.edit(wall)->at.x = -5;
  run(1s);
  EXPECT_TRUE(other.client.latest(critter) && other.client.latest(wall));
}

TEST_P(Attributes, AReferenceDeepInAMapIsRebound) {
  const auto wall = world.spawn(Wall{{-300, 0}});
  edit().items[1].contents[2].maker = wall;
  run(1s);
  world.edit(wall)->at.x = 0;
  run(1s);
  EXPECT_THAT(other.rebound, ElementsAre(wall));
  edit().items.clear();
  run(1s);
  world.destroy(wall);
  run(1s);
  EXPECT_EQ(other.rebound.size(), 1);
}

TEST_P(Attributes, ANestedInputSteersAPredictedPart) {
  const auto hero = world.spawn(Hero{.items = {{.uid = 1}}}, {.owner = owner.client.connection()});
  run(3s);
  owner.client.set_input(hero, {.stick = Stick{1}, .buttons = {true}});
  run(2s);
  EXPECT_GT(owner.client.shown(hero)->motion.at.x, owner.client.latest(hero)->motion.at.x);
  owner.client.set_input(hero, {});
  run(1s);
  EXPECT_NEAR(world.find(hero)->motion.at.x, 12, 0.5);
  EXPECT_EQ(world.find(hero)->motion.jumps, 1);
  EXPECT_EQ(owner.client.stats().corrections, 0);
  EXPECT_EQ(owner.client.shown(hero)->items.size(), 1);
}

TEST_P(Attributes, APartWithAPredictedFieldIsPredictedToComeAndKeepsItsPrecision) {
  const auto bird = world.spawn(Bird{}, {.owner = owner.client.connection()});
  run(3s);
  bool early = false;
  owner.draw = [&] { early |= owner.client.shown(bird)->glide && !owner.client.latest(bird)->glide; };
  owner.client.set_input(bird, {.buttons = {true}});
  run(50ms);
  owner.client.set_input(bird, {});
  run(10s);
  EXPECT_TRUE(early);
  // Only wire level 2 has the remainders that keep so slow a motion.
  if (GetParam().level == 1) return;
  EXPECT_NEAR(world.find(bird)->glide->height, 1, 0.05);
  EXPECT_NEAR(owner.client.shown(bird)->glide->height, 1, 0.05);
  EXPECT_EQ(owner.client.stats().corrections, 0);
}

ON_EACH_WIRE(Attributes);

}  // namespace
}  // namespace nested
