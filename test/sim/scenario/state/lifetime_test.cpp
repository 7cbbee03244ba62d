// Objects come and go, and the client is told so.
#include <set>
#include <sstream>
#include <unordered_set>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

using Lifetime = Scenario;
WITH_EACH_ENCODING(Lifetime);

TEST_P(Lifetime, HidingAndShowingAgainLeavesNoGhost) {
  Peer& a = join({.latency = 50ms});
  for (const int gap : {0, 1}) {
    const auto x = world.spawn(Thing{.a = 1});
    settle();
    a.link.set({.latency = 50ms});
    hide(x);
    run(gap);
    show(x);
    world.edit(x)->a = 2;
    settle();
    EXPECT_EQ(a.client.stats().objects, 1U);
    EXPECT_EQ(a[x].a, 2);
    world.destroy(x);
    settle();
    EXPECT_EQ(a.client.stats().objects, 0U);
    EXPECT_EQ(a.story[x].back(), "destroyed 2");
  }
}

TEST_P(Lifetime, NothingIsSaidOfAnObjectThatWasAlwaysHidden) {
  Peer& b = join();
  const auto x = world.spawn(Thing{});
  hide(x, &b);
  run(5, [&] { ++world.edit(x)->a; });
  world.destroy(x);
  run(kSecond);
  EXPECT_THAT(b.story, IsEmpty());
  EXPECT_EQ(host->stats().full_updates + host->stats().delta_updates + host->stats().removals, 0U);
}

TEST_P(Lifetime, AnObjectThatDiesInItsFirstTickNeverAppears) {
  Peer& a = join();
  tick([&] {
    const auto x = world.spawn(Thing{});
    world.edit(x)->a = 10;
    world.destroy(x);
  });
  run(kSecond);
  EXPECT_THAT(a.story, IsEmpty());
}

TEST_P(Lifetime, ALateRequestDoesNotReachTheNextObjectInTheSamePlace) {
  Peer& a = join({.latency = 200ms});
  const auto x = world.spawn(Thing{});
  game.on_poke = [&](rep::From<Poke> poke) -> Verdict {
    Thing* target = world.edit(poke->target);
    if (target == nullptr) return rep::refuse(Refusal::Gone);
    ++target->a;
    return rep::accept;
  };
  a.steer = [&] { a.client.send(Poke{.target = x}); };
  run(kSecond);
  const int accepted = world.find(x)->a;
  const Thing* place = world.find(x);
  world.destroy(x);
  tick();
  const auto heirs = spawn_things(20);
  EXPECT_TRUE(std::ranges::any_of(heirs, [&](Id<Thing> id) { return world.find(id) == place; }));
  run(kSecond);
  a.steer = {};
  run(kSecond);

  for (const auto id : heirs) EXPECT_EQ(world.find(id)->a, 0);
  EXPECT_GT(std::ssize(a.answers), accepted + kSecond);
  for (const auto& [ticket, answer] : a.answers) {
    const bool in_time = std::cmp_less_equal(ticket.id, accepted);
    EXPECT_EQ(answer,
              (in_time ? Answer{rep::OutcomeStatus::Accepted} : Answer{rep::OutcomeStatus::Refused, Refusal::Gone}));
  }
}

TEST_P(Lifetime, TheLastOfManyQuickVisibilityChangesWins) {
  Peer& a = join();
  const std::array objects{world.spawn(Thing{}), world.spawn(Thing{})};
  // `sequence` has two bits for each step: one picks the object, and the other whether it is shown or hidden.
  for (unsigned sequence = 0; sequence < 256; ++sequence) {
    for (const int gap : {0, 1}) {
      a.link.set({.latency = 40ms, .loss = 0.2});
      for (unsigned step = 0; step < 4; ++step) {
        const unsigned bits = sequence >> 2 * step;
        set_shown(objects[bits & 1U], (bits & 2U) != 0, &a);
        run(gap);
      }
      run(2);
      settle();
      ASSERT_FALSE(HasFailure()) << "sequence " << sequence << " with a gap of " << gap;
    }
  }
}

TEST_P(Lifetime, ReconnectingLeavesNothingOfTheOldWorld) {
  Peer& a = join();
  const auto x = world.spawn(Thing{.a = 1});
  const auto y = world.spawn(Thing{.a = 2});
  settle();
  a.link.set({.loss = 1});
  expect_ended(a, rep::Code::TimedOut, "10 s");
  world.destroy(x);
  world.edit(y)->a = 3;
  const auto z = world.spawn(Thing{.a = 4});

  connect(a);
  settle();
  EXPECT_THAT(a.story[x], ElementsAre("appeared 1", "disconnected 1"));
  EXPECT_THAT(a.story[y], ElementsAre("appeared 2", "disconnected 2", "appeared 3"));
  EXPECT_THAT(a.story[z], ElementsAre("appeared 4"));
}

TEST_P(Lifetime, ReconnectingToARestartedHostLeavesNothingOfTheOldWorld) {
  Peer& a = join();
  spawn_things(3);
  run(5 * kSecond);
  a.link.set({.loss = 1});
  start({});
  expect_ended(a, rep::Code::TimedOut, "10 s");
  const auto level = world.spawn(Level{.a = 3});
  const auto z = world.spawn(Thing{.a = 4});

  connect(a);
  settle();
  EXPECT_EQ(a.client.stats().objects, 2U);
  EXPECT_EQ(a[level].a, 3);
  EXPECT_EQ(a[z].a, 4);
}

TEST_P(Lifetime, TenThousandSpawnsInOneTickArriveWhileAvatarsKeepMoving) {
  const rep::LinkConditions lossy{.latency = 50ms, .loss = 0.05};
  std::vector<std::pair<Peer*, Id<Player>>> avatars;
  int stalest = 0;
  const auto move_avatars = [&] {
    for (const auto& [peer, avatar] : avatars) {
      world.edit(avatar)->a += 1;
      const Player* replica = peer->client.latest(avatar);
      stalest = std::max(stalest, world.find(avatar)->a - (replica != nullptr ? replica->a : 0));
    }
  };
  Peer& a = join(lossy);
  avatars.emplace_back(&a, spawn_avatar(a));
  spawn_things(10'000);
  run_until([&] { return a.client.stats().objects == 10'001; }, 120 * kSecond, move_avatars);
  Peer& b = join(lossy);
  avatars.emplace_back(&b, spawn_avatar(b));
  run_until([&] { return b.client.stats().objects == 10'002; }, 120 * kSecond, move_avatars);
  EXPECT_LE(stalest, 12);
}

TEST_P(Lifetime, TheHostsOwnPlayerIsToldTheSameAsARemoteOne) {
  Peer& local = add();
  local.client.connect(host->local());
  Peer& remote = join({.latency = 50ms});
  std::map<Peer*, std::vector<std::string>> changes;
  for (Peer* peer : {&local, &remote}) {
    peer->on_thing_changed = [&changes, peer](const rep::Changed<Thing>& change) {
      changes[peer].push_back(rep::to_json(change.before) + rep::to_json(change.value) +
                              std::to_string(*change.fields));
    };
  }
  const auto x = world.spawn(Thing{.at = {1.234F, 0, 0}});
  world.edit(x)->a = 1;
  tick();
  world.edit(x)->b = 3;
  world.edit(x)->a = 2;
  tick();
  hide(x);
  run(kSecond);
  EXPECT_THAT(local.story[x], ElementsAre("appeared 1", "changed 1>2", "out of view 2"));
  EXPECT_EQ(local.story, remote.story);
  EXPECT_EQ(changes[&local], changes[&remote]);
}

TEST_P(Lifetime, VanishedSaysWhyAndCarriesTheLastState) {
  Peer& a = join();
  const auto killed = world.spawn(Thing{.a = 1});
  const auto strayed = world.spawn(Thing{.a = 2});
  const auto kept = world.spawn(Thing{.a = 3});
  run(3);
  world.destroy(killed);
  *world.edit(strayed) = {.at = kFarAway, .a = 9};
  run(3);
  a.client.disconnect();
  expect_ended(a, rep::Code::Left, "left");
  EXPECT_THAT(a.story[killed], ElementsAre("appeared 1", "destroyed 1"));
  EXPECT_THAT(a.story[strayed], ElementsAre("appeared 2", "out of view 2"));
  EXPECT_THAT(a.story[kept], ElementsAre("appeared 3", "disconnected 3"));
}

TEST_P(Lifetime, ChangedNamesTheFieldsWithTheirOldAndNewValues) {
  Peer& a = join();
  const auto x = world.spawn(Thing{.a = 1, .b = 2, .list = {7, 8}});
  run(3);
  int notices = 0;
  a.on_thing_changed = [&](const rep::Changed<Thing>& change) {
    ++notices;
    EXPECT_EQ(change.before, (Thing{.a = 1, .b = 2, .list = {7, 8}}));
    EXPECT_EQ(change.value, (Thing{.a = 1, .b = 5, .list = {7, 9}}));
    EXPECT_TRUE(change.changed(&Thing::b) && change.changed(&Thing::list));
    EXPECT_FALSE(change.changed(&Thing::a) || change.changed(&Thing::at) || change.changed(&Thing::links));
  };
  world.edit(x)->b = 5;
  world.edit(x)->list.set(1, 9);
  run(3);
  // Writing the same value is no change. Nor is a difference of less than the field's step.
  world.edit(x)->b = 5;
  world.edit(x)->at.x = 0.001F;
  run(3);
  EXPECT_EQ(notices, 1);
}

TEST_P(Lifetime, OnlyNotifyFieldsRaiseChangedWhereATypeHasSome) {
  Peer& a = join();
  const auto door = world.spawn(Door{});
  run(3);
  world.edit(door)->a = 1;
  run(3);
  world.edit(door)->open = true;
  run(3);
  EXPECT_THAT(a.story[door], ElementsAre("appeared 0", "changed 1>1"));
}

TEST_P(Lifetime, ALoopSkipsWhatItDestroysAndDoesNotVisitWhatItSpawns) {
  join();
  const auto things = spawn_things(100);
  run(3);
  std::set<Id<Thing>> destroyed;
  int visits = 0;
  tick([&] {
    for (const auto [id, thing] : world.edit_all<Thing>()) {
      const auto index = std::ranges::find(things, id) - things.begin();
      ASSERT_LT(index, 100);
      EXPECT_FALSE(destroyed.contains(id));
      destroyed.insert(things[99 - index]);
      world.destroy(things[99 - index]);
      spawn_things(20);
      thing.a = ++visits;
      EXPECT_EQ(world.find(id), &thing);
    }
  });
  EXPECT_EQ(visits, 50);
  EXPECT_EQ(world.count<Thing>(), 50U + 50 * 20);
}

TEST_P(Lifetime, DeadAndMadeUpIdsAreHarmless) {
  Peer& a = join();
  const auto dead = world.spawn(Thing{});
  const auto level = world.spawn(Level{});
  run(2);
  world.destroy(dead);
  run(2);
  for (const Id<Thing> id : {dead, Id<Thing>{}, Id<Thing>{~std::uint64_t{0}}, Id<Thing>{12345}}) {
    world.set_owner(id, a.id());
    world.set_team(id, {1});
    world.show(id, a.id());
    world.set_priority(id, 2);
    world.set_group(id, 1);
    world.set_view_radius(id, 5);
    world.send(rep::watchers(id), News{});
    a.client.resync(id);
    EXPECT_FALSE(world.destroy(id));
    EXPECT_EQ(world.edit(id), nullptr);
    EXPECT_EQ(world.json(id), "");
  }
  run(3);
  EXPECT_EQ(world.find(level.as<Thing>()), nullptr);
  EXPECT_EQ(a.client.latest(level.as<Thing>()), nullptr);
  EXPECT_THAT(a.news, IsEmpty());
}

// Between the crowds there is time for the host to give back the memory of the last one.
TEST_P(Lifetime, NoIdOfACrowdThatHasGoneComesRoundAgain) {
  Peer& a = join();
  std::set<Id<Thing>> dead;
  for (int round = 0; round < 3; ++round) {
    std::vector<Id<Thing>> crowd(2000);
    for (Id<Thing>& id : crowd) id = world.spawn(Thing{});
    EXPECT_EQ(std::ranges::count_if(dead, [&](Id<Thing> id) { return world.find(id) != nullptr; }), 0);
    const Id<Thing> survivor = world.spawn(Thing{});
    world.show(survivor);
    run(2);
    for (const Id<Thing> id : crowd) world.destroy(id);
    dead.insert(crowd.begin(), crowd.end());
    run(600);
    EXPECT_EQ(std::ranges::count_if(dead, [&](Id<Thing> id) { return world.edit(id) != nullptr; }), 0);
    EXPECT_NE(a.client.latest(survivor), nullptr);
  }
  EXPECT_EQ(dead.size(), 6000U);
}

TEST_P(Lifetime, LoopsAreRangesAndNamesPrintAndHash) {
  const auto wanted = world.spawn(Sampler{.name = "second"});
  world.spawn(Sampler{.name = "other"});
  auto samplers = world.all<Sampler>();
  const auto found = std::ranges::find_if(samplers, [](auto item) { return item.value.name == "second"; });
  std::ostringstream out;
  out << (*found).id << ' ' << (*found).value.name << ' ' << rep::Text("text");
  EXPECT_EQ(out.str(), std::to_string(wanted.bits) + " second text");
  EXPECT_EQ((std::unordered_set<rep::Ticket>{{1}, {2}, {1}}).size(), 2U);
}

}  // namespace
}  // namespace scenario
