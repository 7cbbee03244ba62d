// A host that closes first brings its clients up to date, and then tells them why.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Closing : public Scenario {};
WITH_EACH_ENCODING(Closing);

TEST_P(Closing, TellsEveryoneWhyAndRefusesNewcomers) {
  Peer& a = join(kBadLink);
  spawn_avatar(a);
  run(kSecond);
  world.send(rep::everyone, News{.n = 5});
  host->close("back at noon");
  Peer& late = add();
  connect(late);
  expect_ended(a, rep::Code::HostClosed, "back at noon");
  expect_ended(late, rep::Code::HostClosed, "back at noon");
  run_until([&] { return host->closed(); });
  EXPECT_THAT(numbers_of(a.news), ElementsAre(5));
  EXPECT_EQ(game.left[a.id()].code(), rep::Code::HostClosed);
  EXPECT_EQ(world.count(), 0U);
}

TEST_P(Closing, DeliversTheLastStateThoughItsFirstPacketsAreLost) {
  Peer& a = join();
  const auto things = spawn_things(2);
  run(kSecond);
  a.drop(Direction::ToClient);
  world.edit(things[0])->a = 7;
  world.destroy(things[1]);
  host->close("the match is over");
  run(10);
  a.stop_dropping();
  expect_ended(a, rep::Code::HostClosed, "the match is over");
  EXPECT_THAT(a.story[things[0]], ElementsAre("appeared 0", "changed 0>7", "disconnected 7"));
  EXPECT_THAT(a.story[things[1]], ElementsAre("appeared 0", "destroyed 0"));
}

TEST_P(Closing, DoesNotWaitLongForAClientThatConfirmsNothing) {
  Peer& a = join();
  a.drop(Direction::ToClient);
  spawn_things(1);
  host->close("the match is over");
  EXPECT_LE(run_until([&] { return host->closed(); }), 3 * kSecond);
  expect_ended(a, rep::Code::HostClosed, "the match is over");
}

TEST_P(Closing, WaitsForEventsThatTakeManyTicks) {
  start({.budget = 20000, .fixed_budget = true});
  Peer& a = join();
  const Bytes results = noise(200000);
  world.send(rep::everyone, News{.n = 1, .bytes = results});
  world.send(rep::everyone, News{.n = 2});
  host->close("the match is over");
  expect_ended(a, rep::Code::HostClosed, "the match is over");
  EXPECT_THAT(numbers_of(a.news), ElementsAre(1, 2));
}

TEST_P(Closing, KeepsWhatALeaverOwnedUntilTheGameHasHeard) {
  Peer& slow = join({.latency = 100ms});
  Peer& leaver = join();
  const auto avatar = spawn_avatar(leaver);
  run(kSecond);
  std::optional<bool> was_there;
  game.on_left = [&](rep::Connection who) {
    if (who == leaver.id()) was_there = world.alive(avatar);
  };
  spawn_things(1);
  host->close("the match is over");
  leaver.client.disconnect();
  leaver.may_be_out = true;
  expect_ended(slow, rep::Code::HostClosed, "the match is over");
  EXPECT_EQ(was_there, true);
  EXPECT_THAT(slow.story[avatar], ElementsAre("appeared 0", "disconnected 0"));
}

TEST_P(Closing, KeepsToTheBudget) {
  start({.budget = 200, .send_rate = 5, .fixed_budget = true});
  Peer& a = join();
  spawn_things(2000);
  host->close("the match is over");
  const std::uint64_t before = bytes_to(a);
  run(kSecond);
  EXPECT_GT(bytes_to(a) - before, 1000U);
  EXPECT_LE(bytes_to(a) - before, 200U * (kSecond + kSecond / 5));
  expect_ended(a, rep::Code::HostClosed, "the match is over");
}

TEST_P(Closing, DoesNotWaitForATypesMaximumRate) {
  Peer& a = join_unsmoothed();
  const auto score = world.spawn(Score{});
  run(kSecond);
  tick([&] { world.edit(score)->a = 1; });
  world.edit(score)->a = 2;
  host->close("the match is over");
  run(2);
  EXPECT_THAT(a.story[score], testing::Contains("changed 1>2"));
  expect_ended(a, rep::Code::HostClosed, "the match is over");
}

}  // namespace
}  // namespace scenario
