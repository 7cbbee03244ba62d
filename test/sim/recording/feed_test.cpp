// A second host that follows a recorded one at a delay, and the spectators who join it.
#include "sim/property/seeds.h"
#include "sim/recording/village.h"

namespace village {
namespace {

using testing::ElementsAre;
using testing::Key;

class RandomFeed : public testing::TestWithParam<std::uint64_t> {};

// The second host stalls now and then, for longer than the recorder keeps.
TEST_P(RandomFeed, IsTheRecordedWorldOfASecondAgo) {
  Village live;
  live.join();
  live.record(1s);
  RandomGame game(live.world, GetParam(), 3);
  Village delayed;
  delayed.join();
  rep::Feed feed(live.recorder, delayed.world, 1s);
  std::deque<std::array<Picture, 2>> past;
  int steps_since_stall = 0;
  for (int frame = 0; frame < 400 && !HasFailure(); ++frame) {
    live.frame([&] { game.step(); });
    past.push_back({live.picture(), live.picture({1})});
    if (past.size() > 31) past.pop_front();
    const bool stalled = frame >= 150 && frame < 250;
    steps_since_stall = stalled ? 0 : steps_since_stall + 1;
    if (!stalled) delayed.frame([&] { feed.step(); });
    if (steps_since_stall < 2) continue;
    SCOPED_TRACE(frame);
    EXPECT_EQ(delayed.picture(), frame < 30 ? Picture() : past.front()[0]);
    EXPECT_EQ(delayed.picture({1}), frame < 30 ? Picture() : past.front()[1]);
  }

  live.recorder = {};
  delayed.frames(30, [&] { feed.step(); });
  EXPECT_EQ(delayed.picture(), live.picture());
  EXPECT_THAT(game.public_messages, testing::IsSupersetOf(delayed.players[0].messages));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomFeed, property::chosen_seeds(6), testing::PrintToStringParamName());

TEST(Feed, SendsSpectatorsOnlyWhatIsPublic) {
  Village live;
  const rep::Connection player = live.join();
  live.record(1s);
  Village delayed;
  delayed.world.set_viewpoint(delayed.join(), {.radius = 100});
  rep::Feed feed(live.recorder, delayed.world, 10 * kTick);

  rep::World world = live.world;
  const auto walker = world.spawn(net::Walker{.name = "Ada", .plan = "Flank", .gold = 5}, {.owner = player});
  world.spawn(net::Diary{}, {.owner = player});
  world.hide(world.spawn(net::Walker{}));
  world.spawn(net::Hat{.wearer = world.spawn(net::Ledger{})});
  world.send(player, net::Shout{.number = 1});
  world.send(rep::everyone, net::Shout{.number = 2});
  const Audience& spectator = delayed.players[0];
  for (int frame = 0; frame <= 10; ++frame) {
    EXPECT_THAT(spectator.picture(), ElementsAre());
    live.frame();
    delayed.frame([&] { feed.step(); });
  }
  ASSERT_THAT(spectator.picture(), ElementsAre(Key(rep::AnyId(walker))));
  EXPECT_EQ(spectator.client.latest(walker)->name, "Ada");
  EXPECT_EQ(spectator.client.latest(walker)->plan, "");
  EXPECT_EQ(spectator.client.latest(walker)->gold, 0);
  EXPECT_THAT(spectator.messages, ElementsAre(2));
}

TEST(Feed, KeepsItsDelayAfterTheRecorderClosesAndLeavesAChildInItsOwnSpace) {
  Village live;
  const auto walker = live.world.spawn(net::Walker{});
  const auto hat = live.world.spawn(net::Hat{.wearer = walker});
  live.frame();
  live.world.set_space(hat, {5});
  live.record();
  live.frames(10);
  ASSERT_FALSE(live.recorder.close());
  Village delayed;
  rep::Feed feed(live.recorder, delayed.world, 1s);
  delayed.frames(20, [&] { feed.step(); });
  EXPECT_EQ(delayed.world.count(), 0);
  delayed.frames(5, [&] { feed.step(); });
  EXPECT_EQ(delayed.world.space(hat), rep::Space{5});
}

TEST(FeedDeathTest, RefusesADelayThatIsNotKept) {
  Village live;
  live.record(1s);
  const Village delayed;
  EXPECT_DEATH(rep::Feed(live.recorder, delayed.world, 2s), "the time that its recorder keeps");
}

}  // namespace
}  // namespace village
