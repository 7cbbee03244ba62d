// Notices come in the host's order, and a handler sees the state that goes with its notice.
#include "match.h"

namespace moment {
namespace {

using Kind = Notice::Kind;

class Order : public MatchTest {
 protected:
  // The host counts up a moving object's value, and names the object in an event each time.
  template <class T>
  void expect_handlers_see_their_state() {
    const auto id = world.spawn(T{});
    script = [&](rep::Step) { world.edit(id)->at.x += 0.05F; };
    Player& player = join();
    player.heard = [&](const Notice& notice) {
      if (notice.kind != Kind::Event) return;
      EXPECT_EQ(player.client.shown(id)->value, notice.value);
      EXPECT_EQ(player.client.latest(id)->value, notice.value);
    };
    for (int i = 1; i <= 30; ++i) {
      in_step([&] {
        world.edit(id)->value = i;
        world.send(rep::everyone, News{id, i});
      });
      run(1s);
    }
    EXPECT_EQ(player.count(Kind::Event), 30);
  }

  static void expect_parents_first(Player& player) {
    player.heard = [&](const Notice& notice) {
      if (notice.kind != Kind::Appeared || !notice.other) return;
      EXPECT_EQ(player.count(Kind::Appeared, notice.other), player.count(Kind::Vanished, notice.other) + 1);
      EXPECT_TRUE(player.client.shown(notice.other.as<Ball>()) || player.client.shown(notice.other.as<Rider>()));
    };
  }

  // The children have the lower ids and the higher priorities, so that neither puts the parents first.
  rep::Id<Ball> spawn_family(float x) {
    const auto grandchild = world.spawn(Rider{});
    const auto child = world.spawn(Rider{});
    const auto parent = world.spawn(Ball{.at = {x, 0}});
    world.edit(grandchild)->mount = child;
    world.edit(child)->mount = parent;
    world.set_priority(grandchild, 9);
    world.set_priority(child, 3);
    return parent;
  }
};

INSTANTIATE_TEST_SUITE_P(Moment, Order, testing::Values(kClean, kLossy, kTables, kLowSendRate, kTightBudget),
                         testing::PrintToStringParamName());

TEST_P(Order, AHandlerSeesTheObjectAsOfItsEvent) { expect_handlers_see_their_state<Runner>(); }

TEST_P(Order, AnEventMakesAnObjectDueWhateverItsRate) { expect_handlers_see_their_state<Seldom>(); }

TEST_P(Order, AnEventComesBeforeTheRemovalOfItsTickAndCanLookTheObjectUp) {
  Player& player = join();
  player.heard = [&](const Notice& notice) {
    if (notice.kind != Kind::Event) return;
    EXPECT_EQ(player.count(Kind::Vanished, notice.id), 0);
    const auto grenade = notice.id.as<Runner>();
    ASSERT_TRUE(player.client.shown(grenade) && player.client.latest(grenade));
    EXPECT_EQ(player.client.shown(grenade)->value, notice.value);
    EXPECT_EQ(player.client.latest(grenade)->value, notice.value);
  };
  for (int i = 1; i <= 30; ++i) {
    const auto grenade = world.spawn(Runner{});
    run(700ms);
    in_step([&] {
      world.edit(grenade)->value = i;
      world.send(rep::watchers(grenade), News{grenade, i});
      world.destroy(grenade);
    });
  }
  run(2s);
  EXPECT_EQ(player.count(Kind::Event), 30);
  EXPECT_EQ(player.count(Kind::Vanished), 30);
}

TEST_P(Order, AnEventComesBeforeItsObjectLeavesTheView) {
  Player& player = join();
  const auto ball = world.spawn(Ball{});
  player.heard = [&](const Notice& notice) {
    if (notice.kind != Kind::Event) return;
    EXPECT_EQ(player.count(Kind::Vanished, ball), notice.value);
    EXPECT_NE(player.client.shown(ball), nullptr);
  };
  for (int i = 0; i < 20; ++i) {
    in_step([&] { world.edit(ball)->at.x = 0; });
    run(1s);
    in_step([&] { world.send(rep::everyone, News{ball, i}); });
    in_step([&] { world.edit(ball)->at.x = 2000; });
    run(1s);
  }
  EXPECT_EQ(player.count(Kind::Event), 20);
  EXPECT_EQ(player.count(Kind::Vanished, ball), 20);
}

TEST_P(Order, ADestroyedObjectVanishesWithItsLastValues) {
  Player& player = join();
  for (int i = 1; i <= 10; ++i) {
    const auto alone = world.spawn(Seldom{});
    const auto grouped = world.spawn(Runner{}, {.group = 1});
    run(1s);
    in_step([&] {
      world.edit(alone)->value = world.edit(grouped)->value = i;
      world.destroy(alone);
      world.destroy(grouped);
    });
    player.notices.clear();
    run(1s);
    EXPECT_EQ(player.count(Kind::Vanished), 2);
    EXPECT_THAT(player.notices, testing::Each(testing::Field(&Notice::value, i)));
  }
}

TEST_P(Order, AnObjectThatLeavesTheViewGivesAwayNoLaterValues) {
  Player& player = join();
  const auto ball = world.spawn(Ball{.value = 1});
  run(1s);
  in_step([&] {
    world.edit(ball)->value = 2;
    world.hide(ball);
  });
  in_step([&] { world.destroy(ball); });
  run(1s);
  EXPECT_EQ(player.notices.back().kind, Kind::Vanished);
  EXPECT_EQ(player.notices.back().value, 1);
}

TEST_P(Order, TheStepThatDestroysAnObjectMayAlsoHideItsLastValues) {
  const auto secret = world.spawn(Ball{.at = {3000, 0}});
  const auto moved = world.spawn(Ball{.value = 1});
  const auto hidden = world.spawn(Ball{.value = 1});
  const auto stowed = world.spawn(Crate{});
  Player& player = join();
  player.dispatches = false;
  in_step([&] {
    *world.edit(moved) = {.at = {3000, 0}, .value = 7};
    world.edit(hidden)->value = 7;
    world.hide(hidden, player.client.connection());
    *world.edit(stowed) = {.on = secret};
    for (const rep::AnyId id : std::vector<rep::AnyId>{moved, hidden, stowed}) world.destroy(id);
  });
  run(2s);
  struct {
    void on(rep::Vanished<Ball> ball) { unchanged += ball->value == 1 && ball->at.x == 0; }
    void on(rep::Vanished<Crate> crate) { unchanged += !crate->on; }
    void on(const News& /*news*/) {}
    int unchanged = 0;
  } handler;
  dispatch(player.client, handler);
  EXPECT_EQ(handler.unchanged, 3);
}

TEST_P(Order, ParentsAppearFirstForAPlayerWhoJoins) {
  for (int i = 0; i < 100; ++i) spawn_family(0);
  Player& player = connect();
  expect_parents_first(player);
  run(10s);
  EXPECT_EQ(player.count(Kind::Appeared), 300 + GetParam().crowd);
}

TEST_P(Order, ParentsAppearFirstWhenTheyAreSpawnedOrComeIntoView) {
  Player& player = join();
  expect_parents_first(player);
  for (int i = 0; i < 20; ++i) {
    const auto distant = spawn_family(2000);
    in_step([&] { spawn_family(0); });
    run(200ms);
    in_step([&] { world.edit(distant)->at.x = 0; });
    run(200ms);
  }
  run(2s);
  EXPECT_EQ(player.count(Kind::Appeared), 120 + GetParam().crowd);
}

TEST_P(Order, AGroupChangesInOneFrameThoughAMemberIsSentSeldom) {
  const auto often = world.spawn(Runner{}, {.group = 1});
  const auto seldom = world.spawn(Seldom{}, {.group = 1});
  script = [&](rep::Step) { world.edit(seldom)->at.x += 0.2F; };
  Player& player = join();
  int split_frames = 0;
  player.draw = [&] { split_frames += player.client.shown(often)->value != player.client.shown(seldom)->value; };
  for (int i = 1; i <= 50; ++i) {
    in_step([&] { world.edit(often)->value = world.edit(seldom)->value = i; });
    run(110ms);
  }
  run(2s);
  EXPECT_EQ(split_frames, 0);
  EXPECT_EQ(player.client.shown(seldom)->value, 50);
}

TEST(OrderAfterAResume, HandlersSeeTheStateOfEventsFromTheOutage) {
  Match match({.host = {.grace = 30s}});
  const auto kept = match.world.spawn(Seldom{});
  const auto grenade = match.world.spawn(Runner{});
  Player& player = match.join();
  player.heard = [&](const Notice& notice) {
    if (notice.kind != Kind::Event) return;
    EXPECT_EQ(player.client.shown(kept)->value, 7);
    EXPECT_NE(player.client.shown(grenade), nullptr);
  };
  match.interrupt(player, [&] {
    match.world.edit(kept)->value = match.world.edit(grenade)->value = 7;
    match.world.send(rep::everyone, News{kept, 7});
    match.world.send(rep::everyone, News{grenade, 7});
    match.world.destroy(grenade);
  });
  EXPECT_EQ(player.count(Kind::Event), 2);
  EXPECT_EQ(player.notices.back().kind, Kind::Vanished);
  EXPECT_EQ(player.notices.back().value, 7);
}

}  // namespace
}  // namespace moment
