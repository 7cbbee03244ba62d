// Far more falls due at once than the budget holds. What the player is already following must carry on meanwhile.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Floods : public Scenario {
 protected:
  // Sending so many objects takes several seconds of the budget.
  static constexpr int kCrowd = 1500;

  Floods() {
    start({.budget = GetParam() == rep::Encoding::Packed ? 120U : 1200U, .fixed_budget = true});
    player_ = &join({.latency = 25ms});
    mover_ = world.spawn(Thing{.at = {5, 0, 0}});
    run(kSecond, [&] { move(); });
  }

  void move() { world.edit(mover_)->a = now(); }
  // How many ticks the client's copy of the mover is behind.
  int lag() const { return now() - (*player_)[mover_].a; }

  // Spawns the crowd from 90 m away to beside the player, the furthest first.
  std::vector<Id<Thing>> spawn_crowd(const rep::SpawnOptions& options = {}) {
    std::vector<Id<Thing>> crowd;
    crowd.reserve(kCrowd);
    for (int i = kCrowd; i > 0; --i) {
      crowd.push_back(world.spawn(Thing{.at = {0, 90 * static_cast<float>(i) / kCrowd, 0}}, options));
    }
    return crowd;
  }

  std::vector<Id<Thing>> spawn_and_deliver_crowd() {
    auto crowd = spawn_crowd();
    run_until([&] { return held() == kCrowd + 1; }, 60 * kSecond, [&] { move(); });
    run(kSecond, [&] { move(); });
    return crowd;
  }

  int held() const { return static_cast<int>(player_->client.stats().objects); }

  void expect_mover_to_keep_up_until(const std::function<bool()>& done, int least_ticks = kSecond) {
    int worst = 0;
    const int ticks = run_until(done, 60 * kSecond, [&] {
      worst = std::max(worst, lag());
      move();
    });
    EXPECT_GT(ticks, least_ticks) << "that was no flood";
    EXPECT_LE(worst, 8);
  }

  Peer* player_ = nullptr;
  Id<Thing> mover_;
};

WITH_EACH_ENCODING(Floods);

TEST_P(Floods, AMoverKeepsUpWhileACrowdEnters) {
  spawn_crowd();
  expect_mover_to_keep_up_until([&] { return held() == kCrowd + 1; });
}

TEST_P(Floods, AMoverKeepsUpWhileTheClientsOwnCrowdEnters) {
  spawn_crowd({.owner = player_->id()});
  expect_mover_to_keep_up_until([&] { return held() == kCrowd + 1; });
}

TEST_P(Floods, AMoverKeepsUpWhileACrowdEntersInGroups) {
  std::uint32_t member = 0;
  for (const auto id : spawn_crowd()) world.set_group(id, 1 + member++ / 3);
  expect_mover_to_keep_up_until([&] { return held() == kCrowd + 1; });
}

TEST_P(Floods, AMoverKeepsUpWhileACrowdLeaves) {
  for (const auto id : spawn_and_deliver_crowd()) world.destroy(id);
  expect_mover_to_keep_up_until([&] { return held() == 1; }, 8);
}

TEST_P(Floods, AMoverKeepsUpWhileARestingCrowdChangesOnce) {
  const auto crowd = spawn_and_deliver_crowd();
  for (const auto id : crowd) world.edit(id)->b = 123456789;
  expect_mover_to_keep_up_until(
      [&] { return std::ranges::none_of(crowd, [&](Id<Thing> id) { return (*player_)[id].b == 0; }); });
}

TEST_P(Floods, TheNearestComeFirstAndSoDoesWhatHappensNearbyMeanwhile) {
  const auto door = world.spawn(Thing{.at = {80, 0, 0}});
  const auto barrel = world.spawn(Thing{.at = {-80, 0, 0}});
  run(kSecond);
  const auto crowd = spawn_crowd();
  run(2 * kSecond);
  EXPECT_TRUE(player_->holds(crowd[kCrowd - 100]));
  EXPECT_FALSE(player_->holds(crowd[100]));

  const auto grenade = world.spawn(Thing{.at = {3, 0, 0}});
  const auto own = world.spawn(Thing{.at = kFarAway}, {.owner = player_->id()});
  world.edit(door)->a = 1;
  world.destroy(barrel);
  run(10);
  EXPECT_TRUE(player_->holds(grenade));
  EXPECT_TRUE(player_->holds(own));
  EXPECT_EQ((*player_)[door].a, 1);
  EXPECT_FALSE(player_->holds(barrel));
  EXPECT_FALSE(player_->holds(crowd[100]));
}

TEST_P(Floods, LargeObjectsComeStrictlyByDistanceWhenManyFitInASend) {
  world.set_budget(player_->id(), 38000);
  const auto crowd = spawn_crowd();
  for (const auto id : crowd) {
    for (int i = 0; i < 60; ++i) world.edit(id)->list.push_back(1000000000 + i);
  }
  const auto holds = [&](Id<Thing> id) { return player_->holds(id); };
  const int ticks = run_until([&] { return held() == kCrowd + 1; }, 10 * kSecond,
                              [&] { EXPECT_TRUE(std::ranges::is_sorted(crowd, {}, holds)) << held() << " are held"; });
  EXPECT_GT(ticks, 10) << "that was no flood";
}

TEST_P(Floods, ThoseAlreadyFollowedKeepAboutHalfOfTheirUpdates) {
  const auto movers = spawn_things(100);
  const auto changes_in = [&](int ticks) {
    player_->story.clear();
    run(ticks, [&] {
      for (const auto id : movers) world.edit(id)->a = now();
    });
    std::size_t changes = 0;
    for (const auto id : movers) changes += player_->story[id].size();
    return static_cast<double>(changes);
  };
  changes_in(5 * kSecond);
  spawn_crowd();
  spawn_crowd({.owner = player_->id()});
  const double during = changes_in(2 * kSecond);
  EXPECT_GT(held(), 101 + 2 * kSecond);
  // An update costs more in a larger view, so the time for comparison is measured after the crowd has arrived.
  run_until([&] { return held() == 101 + 2 * kCrowd; }, 60 * kSecond);
  changes_in(5 * kSecond);
  EXPECT_NEAR(during / changes_in(2 * kSecond), 0.5, 0.15);
}

TEST_P(Floods, AnImportantNewcomerDoesNotWaitForUnimportantOnes) {
  const auto movers = spawn_things(100);
  const auto stir = [&] {
    for (const auto id : movers) world.edit(id)->a = now();
  };
  run(3 * kSecond, stir);
  for (const auto id : spawn_crowd()) world.set_priority(id, 0.01F);
  run(kSecond, stir);
  const auto missile = world.spawn(Missile{.at = {5, 0, 0}});
  run(6, stir);
  EXPECT_TRUE(player_->holds(missile));
}

TEST_P(Floods, AWaitingObjectThatBecomesImportantMovesUp) {
  const auto crowd = spawn_crowd();
  run(kSecond + 5);
  world.set_owner(crowd[0], player_->id());
  world.set_priority(crowd[1], 1000);
  world.edit(crowd[2])->at.y = 0;
  run(6);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(player_->holds(crowd[i]), i < 3) << i;
}

TEST_P(Floods, ObjectsThatEventsNameGoFirst) {
  const auto crowd = spawn_crowd();
  run(3);
  for (int i = 0; i < 5; ++i) world.send(rep::everyone, News{.n = i, .about = crowd[i]});
  world.send(rep::everyone, News{.n = 5});
  run(25);
  EXPECT_EQ(numbers_of(player_->news), first_numbers(6));
  EXPECT_FALSE(player_->holds(crowd[100]));
  for (int i = 0; i < 5 && i < std::ssize(player_->news); ++i) EXPECT_TRUE(player_->news[i].held);
}

TEST_P(Floods, AFarObjectArrivesThoughNearerOnesNeverStopComing) {
  spawn_crowd();
  const auto far = world.spawn(Thing{.at = {99, 0, 0}});
  std::deque<Id<Thing>> sparks;
  run_until([&] { return player_->holds(far); }, 120 * kSecond,
            [&] {
              for (int i = 0; i < 30; ++i) sparks.push_back(world.spawn(Thing{.at = {1, 0, 0}}));
              for (; sparks.size() > 300; sparks.pop_front()) world.destroy(sparks.front());
            });
}

}  // namespace
}  // namespace scenario
