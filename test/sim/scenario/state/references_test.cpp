// Objects and events that name other objects.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

using References = Scenario;
WITH_EACH_ENCODING(References);

TEST_P(References, AChildMovedToAnotherParentStaysOneObject) {
  Peer& a = join({.latency = 50ms});
  const auto p = world.spawn(Thing{});
  const auto q = world.spawn(Thing{});
  const auto x = world.spawn(Item{.holder = p, .a = 7});
  run(10);
  world.edit(x)->holder = q;
  run(10);
  Peer& b = join();
  run(10);
  EXPECT_THAT(a.story[x], ElementsAre("appeared 7", "changed 7>7"));
  EXPECT_EQ(a[x], (Item{.holder = q, .a = 7}));
  EXPECT_EQ(b[x], a[x]);
}

TEST_P(References, ChildrenAndGrandchildrenComeAndGoWithTheirParent) {
  Peer& a = join();
  const auto cart = world.spawn(Thing{.at = kFarAway});
  const auto bag = world.spawn(Item{.holder = cart});
  const auto coin = world.spawn(Item{.holder = bag});
  settle();
  EXPECT_FALSE(a.holds(coin));
  tick([&] { world.edit(cart)->at = {}; });
  EXPECT_TRUE(a.holds(coin));
  tick([&] { hide(cart, &a); });
  EXPECT_FALSE(a.holds(coin));
  reset_visibility(cart, &a);
  settle();
  EXPECT_TRUE(a.holds(coin));
  tick([&] { world.destroy(bag); });
  EXPECT_FALSE(a.holds(coin));
  EXPECT_TRUE(world.alive(coin));
}

TEST_P(References, ACycleOfParentsDoesNotHangTheHost) {
  Peer& a = join();
  const auto cart = world.spawn(Thing{});
  const auto first = world.spawn(Item{.holder = cart});
  const auto second = world.spawn(Item{.holder = first});
  run(3);
  world.edit(first)->holder = second;
  run(3);
  EXPECT_FALSE(a.holds(first) || a.holds(second));
  world.edit(second)->holder = cart;
  run(3);
  EXPECT_TRUE(a.holds(first) && a.holds(second));
}

TEST_P(References, AnAddOnsTypeReplicatesWithTheGames) {
  Peer& a = join();
  const auto keeper = world.spawn(Player{});
  const auto pet = world.spawn(add_on::net::Pet{.keeper = keeper, .name = "Rex"});
  run(3);
  EXPECT_EQ(a[pet].name, "Rex");
  EXPECT_NE(a.client.latest(a[pet].keeper), nullptr);
}

TEST_P(References, AReferenceIsAbsentOnlyWhileItsTargetIs) {
  const auto x = world.spawn(Thing{});
  const auto y = world.spawn(Thing{.link = x});
  world.edit(x)->link = y;
  // This makes both objects so large that the budget has room for only one of them a tick.
  for (const auto id : {x, y}) world.edit(id)->list.resize(150, -123'456'789);
  Peer& a = add();
  connect(a);
  run_until([&] { return a.holds(x) || a.holds(y); });
  const auto [early, late] = a.holds(x) ? std::pair(x, y) : std::pair(y, x);
  EXPECT_EQ(a[early].link, late);
  EXPECT_EQ(a.client.latest(late), nullptr);
  run(kSecond);
  EXPECT_EQ(a[a[early].link].link, early);

  world.edit(late)->at = kFarAway;
  run(kSecond);
  EXPECT_EQ(a.client.latest(a[early].link), nullptr);
  world.edit(late)->at = {};
  run(kSecond);
  EXPECT_EQ(a[a[early].link].link, early);
  EXPECT_THAT((a.bindings[{early, late}]), ElementsAre(true, false, true));
  EXPECT_THAT((a.bindings[{late, early}]), IsEmpty());
}

TEST_P(References, AListWithAHiddenTargetSurvivesReindexing) {
  Peer& a = join_unsmoothed();
  const auto things = spawn_things(4);
  hide(things[1], &a);
  const auto x = world.spawn(Thing{.links = {things[0], things[1], things[2]}});
  run(5);
  tick([&] { world.edit(x)->links.push_back(things[3]); });
  tick([&] { world.edit(x)->links.erase(0); });
  EXPECT_EQ(a.client.latest(a[x].links[0]), nullptr);
  tick([&] {
    show(things[1], &a);
    world.edit(x)->a = 5;
  });
  EXPECT_THAT(a[x].links, ElementsAre(things[1], things[2], things[3]));
  EXPECT_TRUE(a.holds(things[1]));
  EXPECT_EQ(a[x].a, 5);
  EXPECT_THAT((a.bindings[{x, things[1]}]), ElementsAre(true));

  world.destroy(things[0]);
  run(3);
  EXPECT_THAT((a.bindings[{x, things[0]}]), testing::Not(testing::Contains(false)));
}

TEST_P(References, AnEventWaitsForTheObjectThatItNames) {
  Peer& a = join({.latency = 50ms});
  const auto x = world.spawn(Thing{});
  world.send(rep::everyone, News{.n = 0, .about = x});
  world.send(rep::everyone, News{.n = 1});
  a.drop(Direction::ToClient);
  run(10);
  EXPECT_THAT(a.news, IsEmpty());
  a.stop_dropping();
  run(kSecond);
  ASSERT_EQ(numbers_of(a.news), first_numbers(2));
  EXPECT_TRUE(a.news[0].held);
}

TEST_P(References, AnEventDoesNotWaitForAnObjectThatWillNeverCome) {
  Peer& a = join({.latency = 50ms});
  const auto destroyed = world.spawn(Thing{});
  const auto strayed = world.spawn(Thing{});
  const auto hidden = world.spawn(Thing{});
  const std::vector<rep::AnyId> subjects{
      destroyed, strayed, hidden, world.spawn(Thing{.at = kFarAway}), world.spawn(Brain{}), rep::AnyId{987654321}};
  int n = 0;
  for (const rep::AnyId about : subjects) world.send(rep::everyone, News{.n = n++, .about = about});
  a.drop(Direction::ToClient);
  run(5);
  world.destroy(destroyed);
  world.edit(strayed)->at = kFarAway;
  hide(hidden);
  run(5);
  a.stop_dropping();
  run(kSecond);
  EXPECT_EQ(numbers_of(a.news), first_numbers(n));
  EXPECT_THAT(a.story, IsEmpty());
}

TEST_P(References, AnEventAboutAnObjectThatFlickersStillArrives) {
  Peer& a = join(kBadLink);
  const auto x = world.spawn(Thing{});
  for (int n = 0; n < 20; ++n) world.send(rep::everyone, News{.n = n, .about = x});
  run(5 * kSecond, [&] { set_shown(x, now() % 2 == 0); });
  EXPECT_EQ(numbers_of(a.news), first_numbers(20));
}

TEST_P(References, TheWatchersOfAnObjectHearOfItsDeath) {
  Peer& near = join();
  Peer& far = join();
  look(far.id(), kFarAway);
  const auto x = world.spawn(Thing{});
  run(5);
  tick([&] {
    world.send(rep::watchers(x), News{.about = x});
    world.destroy(x);
  });
  run(5);
  EXPECT_EQ(near.news.size(), 1U);
  EXPECT_THAT(far.news, IsEmpty());
}

}  // namespace
}  // namespace scenario
