// What clients of older schemas are sent of the host's objects.
#include <cmath>
#include <random>
#include <set>

#include <replicate/thread_pool.h>

#include "match.h"

namespace patching {
namespace {

class Objects : public Match {
 protected:
  using Match::Match;

  static std::uint64_t updates_of(const Player& player) {
    const rep::ClientStats stats = player.client.stats();
    return stats.full_updates + stats.delta_updates;
  }
};
INSTANTIATE_TEST_SUITE_P(Patching, Objects, kEveryWire, wire_name);

TEST_P(Objects, ThreeVersionsEachHoldWhatTheirSchemaCanSay) {
  const auto hero = world.spawn(v3::Hero{.at = {1, 2},
                                         .mood = v3::Mood::Sleepy,
                                         .marks = v3::Marks::Muddy | v3::Marks::Cursed,
                                         .secret = 1,
                                         .tint = 5,
                                         .level = 8,
                                         .mana = 30});
  const auto pet = world.spawn(v3::Pet{.tricks = 2});
  const Player& first = join(v1::schema());
  const Player& second = join(v2::schema());
  const Player& third = join(v3::schema());
  ASSERT_TRUE(first.client.holds(hero) && second.client.holds(hero) && third.client.holds(hero));
  EXPECT_EQ(
      *first.latest<v1::Hero>(hero),
      (v1::Hero{
          .at = {1, 2}, .mood = v1::Mood::Angry, .marks = v1::Marks::Muddy, .luck = 7, .secret = 9, .colour = 5}));
  EXPECT_EQ(*second.latest<v2::Hero>(hero),
            (v2::Hero{.at = {1, 2}, .mood = v2::Mood::Sleepy, .marks = v2::Marks::Muddy, .colour = 5, .level = 8}));
  EXPECT_EQ(third.latest<v3::Hero>(hero)->mana, 30U);
  EXPECT_FALSE(first.client.holds(pet));
  EXPECT_EQ(second.latest<v2::Pet>(pet)->tricks, 2);

  world.edit(hero)->mood = v3::Mood::Calm;
  world.edit(hero)->purse = 12;
  world.set_owner(hero, first.client.connection());
  run();
  EXPECT_EQ(first.latest<v1::Hero>(hero)->mood, v1::Mood::Calm);
  EXPECT_EQ(first.latest<v1::Hero>(hero)->purse, 12);
  EXPECT_EQ(second.latest<v2::Hero>(hero)->purse, 0);
}

TEST_P(Objects, PartsMapsAndUnionsAreConvertedAtEveryDepth) {
  const Player& old = join(v1::schema());
  const auto chest = world.spawn(
      v3::Chest{.burning = v3::Burning{.seconds = 9, .heat = 1},
                .items = {{.name = "axe", .count = 2, .tags = {"iron"}, .lore = "old"}},
                .worn = {{v3::Slot::Hand, 3}, {v3::Slot::Feet, 4}},
                .weapon = v3::Bow{.arrows = {1, 2}},
                .rack = {v3::Wand{"zap"}, v3::Sword{6}},
                .moods = {v3::Mood::Merry, v3::Mood::Angry},
                .wish = v3::Mood::Merry,
                .room = v3::Room{.size = 2, .door = v3::Door{.open = true, .beyond = v3::Room{.size = 3}}}});
  run();
  ASSERT_TRUE(old.client.holds(chest));
  v1::Chest expected{.burning = v1::Burning{9},
                     .items = {{.name = "axe", .count = 2, .tags = {"iron"}}},
                     .worn = {{v1::Slot::Hand, 3}},
                     .weapon = v1::Bow{.arrows = {1, 2}},
                     .rack = {v1::Weapon(), v1::Sword{6}},
                     .moods = {v1::Mood::Calm, v1::Mood::Angry},
                     .room = v1::Room{.size = 2, .door = v1::Door{true}}};
  EXPECT_EQ(old.client.json(chest), rep::to_json(expected));

  v3::Chest& edited = *world.edit(chest);
  edited.burning.reset();
  expected.burning.reset();
  edited.items["axe"].tags.push_back("blunt");
  expected.items["axe"].tags.push_back("blunt");
  edited.worn.erase(v3::Slot::Feet);
  edited.weapon = v3::Wand{"fizz"};
  expected.weapon.reset();
  edited.rack.erase(0);
  expected.rack.erase(0);
  edited.moods.set(0, v3::Mood::Angry);
  expected.moods.set(0, v1::Mood::Angry);
  edited.wish = v3::Mood::Calm;
  expected.wish = v1::Mood::Calm;
  edited.room->door.reset();
  expected.room->door.reset();
  run();
  EXPECT_EQ(old.client.json(chest), rep::to_json(expected));
}

TEST_P(Objects, WhatASchemaLacksIsNotOnItsWire) {
  const Player& old = join(v1::schema());
  const Player& current = join(v3::schema());
  const std::string hidden = "UUUUUUUUUUUUUUUU";
  const auto hero = world.spawn(v3::Hero{.title = hidden});
  world.spawn(v3::Chest{.items = {{.name = "axe", .lore = hidden}}, .weapon = v3::Wand{hidden}});
  world.send(rep::everyone, v3::Said{.text = "hi", .aside = hidden});
  world.send(rep::everyone, v3::Thunder{hidden});
  run();
  // The letter's bits alternate, so at any offset in a packet it reads as one of two bytes.
  const auto has_it = testing::AnyOf(HasSubstr(hidden.substr(2)), HasSubstr(std::string(14, '\xaa')));
  EXPECT_TRUE(old.client.holds(hero));
  EXPECT_THAT(old.received, Not(has_it));
  EXPECT_THAT(current.received, has_it);
}

TEST_P(Objects, AChangeThatASchemaLacksSendsItsClientsNothing) {
  const auto hero = world.spawn(v3::Hero{.mood = v3::Mood::Sleepy});
  const auto chest = world.spawn(v3::Chest{.items = {{.name = "axe"}}});
  const Player& old = join(v1::schema());
  const Player& current = join(v3::schema());
  run();
  const std::uint64_t before = updates_of(old);
  on_step = [&] {
    ++world.edit(hero)->mana;
    world.edit(hero)->mood = world.tick() % 2 == 0 ? v3::Mood::Sleepy : v3::Mood::Merry;
    world.edit(chest)->items["axe"].lore = std::to_string(world.tick());
  };
  run(30);
  EXPECT_EQ(updates_of(old), before);
  EXPECT_GT(updates_of(current), 50U);

  // The host sees an object that changes in every tick, and the client one that has long been at rest.
  world.edit(hero)->tint = 3;
  run();
  EXPECT_EQ(old.latest<v1::Hero>(hero)->colour, 3);
}

TEST_P(Objects, OneEntryOfALargeMapCostsAnOlderClientNoMoreThanAnyOther) {
  v3::Chest full;
  for (int i = 0; i < 1000; ++i) full.items[std::to_string(i)].count = 5;
  const auto chest = world.spawn(full);
  const Player& old = join(v1::schema());
  const Player& current = join(v3::schema());
  run(60);
  rep::Inspector inspector(world);
  inspector.set_metering(true);
  world.edit(chest)->items["500"].count = 6;
  world.edit(chest)->items.erase("77");
  run();
  const auto delta_bits = [&](const Player& player) {
    std::uint64_t bits = 0;
    for (const rep::CostItem& item : inspector.costs(player.client.connection()))
      bits += item.kind == REP_COST_DELTA ? item.bits : 0;
    return bits;
  };
  EXPECT_EQ(old.latest<v1::Chest>(chest)->items.at("500").count, 6);
  EXPECT_EQ(old.latest<v1::Chest>(chest)->items.size(), 999U);
  EXPECT_GT(delta_bits(old), 0U);
  EXPECT_LE(delta_bits(old), delta_bits(current));
}

TEST_P(Objects, TheProfilerChargesAnOlderClientsFieldsToTheHostsOwn) {
  const auto hero = world.spawn(v3::Hero{});
  rep::Inspector inspector(world);
  inspector.set_metering(true);
  const Player& old = join(v1::schema());
  run();
  world.edit(hero)->tint = 200;
  run();
  std::set<std::string> charged;
  for (const rep::CostItem& item : inspector.costs(old.client.connection())) {
    if (item.kind == REP_COST_DELTA && item.field >= 0)
      charged.insert(v3::schema().fields(*v3::schema().find(item.type)).at(static_cast<std::size_t>(item.field)).name);
  }
  EXPECT_THAT(charged, ElementsAre("tint"));
}

TEST_P(Objects, AnExplanationSaysThatTheSchemaLacksAType) {
  const Player& old = join(v1::schema());
  const auto pet = world.spawn(v3::Pet{}, {.owner = old.client.connection()});
  run();
  const rep::Explanation why = rep::Inspector(world).explain(old.client.connection(), pet).value_or(rep::Explanation{});
  EXPECT_EQ(why.why, REP_RELEVANCE_NOT_IN_SCHEMA);
  EXPECT_STREQ(why.sentence, "Not relevant: it is of a type that this connection's older schema lacks.");
  EXPECT_FALSE(world.sees(old.client.connection(), pet));
}

TEST_P(Objects, TheHostsMaxRateHoldsForEverySchema) {
  const auto beacon = world.spawn(v3::Beacon{});
  const Player& old = join(v1::schema());
  on_step = [&] { ++world.edit(beacon)->flashes; };
  run(90);
  EXPECT_NEAR(static_cast<double>(updates_of(old)), 30, 3);
}

TEST_P(Objects, AStopAndTheLastValuesReachAnOlderClient) {
  const auto hero = world.spawn(v3::Hero{});
  Player& old = join(v1::schema());
  // The object stops for this client, though for the host it goes on changing.
  int steps = 0;
  on_step = [&] {
    ++world.edit(hero)->mana;
    if (++steps <= 20) world.edit(hero)->at.x += 1;
  };
  float furthest = 0;
  for (int tick = 0; tick < 60; ++tick) {
    run(1);
    if (const v1::Hero* shown = old.client.shown(rep::Id<v1::Hero>{hero.bits}))
      furthest = std::max(furthest, shown->at.x);
  }
  EXPECT_EQ(furthest, 20);

  int last_colour = -1;
  old.on_notice = [&](const rep_client_notice& notice) {
    if (notice.kind == REP_CLIENT_NOTICE_VANISHED) last_colour = static_cast<const v1::Hero*>(notice.value)->colour;
  };
  on_step = [] {};
  world.edit(hero)->tint = 99;
  world.destroy(hero);
  run();
  EXPECT_EQ(last_colour, level() >= 2 ? 99 : 0);
}

TEST_P(Objects, AValueThatCannotBeSentLeavesTheOneBeforeItInEverySchema) {
  const auto hero = world.spawn(v3::Hero{.at = {5, 6}});
  run();
  world.edit(hero)->at.x = NAN;
  run();
  EXPECT_EQ(join(v1::schema()).latest<v1::Hero>(hero)->at.x, 5);
}

TEST_P(Objects, AClientThatComesLongAfterTheLastOfItsVersionSeesThePresent) {
  const auto hero = world.spawn(v3::Hero{.tint = 1});
  const auto gone = world.spawn(v3::Hero{});
  join(v1::schema()).client.disconnect();
  run(300);
  world.edit(hero)->tint = 2;
  world.destroy(gone);
  run();
  const Player& late = join(v1::schema());
  EXPECT_EQ(late.latest<v1::Hero>(hero)->colour, 2);
  EXPECT_EQ(late.client.stats().objects, 1U);
}

// The stamps start again during the match, and workers commit the edits.
class BusyObjects : public Objects {
 protected:
  BusyObjects() : Objects({.first_tick = INT32_MAX - 150, .executor = pool().executor(), .grace = 20s}) {}

  static rep::ThreadPool& pool() {
    static rep::ThreadPool threads(3);
    return threads;
  }

  void change_world() {
    for (const auto& [id, hero] : world.edit_all<v3::Hero>()) {
      if (id.bits % 16 == world.tick() / 8 % 16) hero.at.x += 0.5F;
      ++hero.mana;
    }
    rep::AnyId& replaced = others[random() % others.size()];
    world.destroy(replaced);
    const auto tint = static_cast<std::uint8_t>(random());
    replaced = tint % 2 == 0 ? rep::AnyId(world.spawn(v3::Pet{})) : world.spawn(v3::Hero{.tint = tint}, {.group = 1});
  }

  std::mt19937 random{1};
  std::array<rep::AnyId, 20> others{};
};
INSTANTIATE_TEST_SUITE_P(Patching, BusyObjects, kEveryWire, wire_name);

TEST_P(BusyObjects, EveryVersionCatchesUpThroughLossAndAnOutage) {
  for (int i = 0; i < 1100; ++i) world.spawn(v3::Hero{});
  for (const rep::Schema& schema : {v1::schema(), v2::schema(), v3::schema()}) {
    connect(schema).link.set({.latency = 40ms, .jitter = 20ms, .loss = 0.1});
  }
  on_step = [&] { change_world(); };
  run(200);
  players[0].link.set({.loss = 1});
  run(150);
  players[0].link.set({.latency = 40ms});
  run(100);
  on_step = [] {};
  run(600);
  EXPECT_EQ(players[0].client.stats().resumed, 1U);
  EXPECT_EQ(players[0].client.stats().objects, world.count<v3::Hero>());
  EXPECT_EQ(players[1].client.stats().objects, world.count());
  for (const auto& [id, hero] : world.all<v3::Hero>()) {
    ASSERT_TRUE(players[0].client.holds(id) && players[1].client.holds(id) && players[2].client.holds(id));
    ASSERT_EQ(*players[0].latest<v1::Hero>(id), (v1::Hero{.at = {hero.at.x, 0}, .colour = hero.tint}));
    ASSERT_EQ(*players[1].latest<v2::Hero>(id), (v2::Hero{.at = {hero.at.x, 0}, .colour = hero.tint}));
    ASSERT_EQ(*players[2].latest<v3::Hero>(id), hero);
  }
}

}  // namespace
}  // namespace patching
