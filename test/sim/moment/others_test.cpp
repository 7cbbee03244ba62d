// Prediction of objects that the player does not own, and the inputs that their owners share.
#include <algorithm>
#include <cmath>
#include <map>

#include "match.h"

namespace moment {
namespace {

class Others : public MatchTest {
 protected:
  // Joins a player who owns nothing, and who predicts this object.
  Player& join_and_predict(rep::AnyId id) {
    Player& player = join();
    EXPECT_TRUE(player.client.set_predicted(id, true));
    run(1s);
    return player;
  }

  // Checks that the player draws an object of 12 m/s about a round trip ahead of the last update.
  template <class T>
  void expect_drawn_ahead(Player& player, rep::Id<T> id) {
    ASSERT_NE(player.client.predicted(id), nullptr);
    EXPECT_NEAR(player.client.shown(id)->at.x, world.find(id)->at.x + 1.5, 1.5);
  }
};

INSTANTIATE_TEST_SUITE_P(Moment, Others, testing::Values(kClean, kLossy, kTables, kLowSendRate, kTightBudget),
                         testing::PrintToStringParamName());

TEST_P(Others, APlayerWhoOwnsNothingPredictsEachTickOfABall) {
  const auto ball = world.spawn(Ball{.speed = 12});
  Player& player = join_and_predict(ball);
  std::map<rep::Tick, float> predicted;
  player.after_step = [&](rep::Step step) { predicted.emplace(step.tick, player.client.predicted(ball)->at.x); };
  int right = 0;
  script = [&](rep::Step step) {
    right += predicted.contains(step.tick) && std::abs(predicted[step.tick] - world.find(ball)->at.x) < 0.02F;
  };
  run(5s);
  EXPECT_GT(right, 135);
  expect_drawn_ahead(player, ball);
}

TEST_P(Others, AShownObjectStaysInPlaceWhenAnotherIsPredicted) {
  const auto ball = world.spawn(Ball{.speed = 12});
  const auto other = world.spawn(Ball{.speed = 12});
  Player& player = join_and_predict(ball);
  const Ball* shown = player.client.shown(ball);
  const float x = shown->at.x;
  ASSERT_TRUE(player.client.set_predicted(other, true));
  ASSERT_EQ(player.client.shown(ball), shown);
  EXPECT_EQ(shown->at.x, x);
}

// The ball moves 0.1 m a frame.
TEST_P(Others, ABallIsEasedOntoThePredictedTimelineAndOffIt) {
  const auto ball = world.spawn(Ball{.speed = 12});
  world.set_priority(ball, 10);
  Player& player = join();
  Track track;
  follow(player, ball, track);
  run(100ms);
  EXPECT_TRUE(player.client.set_predicted(ball, true));
  run(2s);
  expect_drawn_ahead(player, ball);
  EXPECT_TRUE(player.client.set_predicted(ball, false));
  EXPECT_EQ(player.client.predicted(ball), nullptr);
  run(2s);
  EXPECT_LT(player.client.shown(ball)->at.x, world.find(ball)->at.x - 0.6);
  EXPECT_EQ(track.most_back, 0);
  EXPECT_LT(track.most_forward, 0.3);
}

TEST_P(Others, ABallDoesNotJumpWhenTheGameChangesItsMindInMidEase) {
  const auto ball = world.spawn(Ball{.speed = 12});
  world.set_priority(ball, 10);
  Player& player = join();
  Track track;
  follow(player, ball, track);
  for (int i = 0; i < 20; ++i) {
    run(i * 15ms + 1ms);
    player.client.set_predicted(ball, i % 2 == 0);
  }
  run(1s);
  EXPECT_EQ(track.most_back, 0);
  // The ball catches up faster while the input clock is still gaining its lead, but never by a whole tick in a frame.
  EXPECT_LT(track.most_forward, 0.4);
}

TEST_P(Others, APredictedBallVanishesOnceWhenItIsDestroyed) {
  const auto ball = world.spawn(Ball{.speed = 12});
  Player& player = join_and_predict(ball);
  Track track;
  follow(player, ball, track);
  in_step([&] {
    world.edit(ball)->value = 9;
    world.destroy(ball);
  });
  run(1s);
  EXPECT_EQ(player.count(Notice::Kind::Vanished, ball), 1);
  EXPECT_EQ(player.notices.back().value, 9);
  EXPECT_EQ(track.most_back, 0);
  EXPECT_EQ(player.client.predicted(ball), nullptr);
  EXPECT_FALSE(player.client.set_predicted(ball, true));
}

TEST_P(Others, TheChoiceEndsWhenTheBallLeavesTheView) {
  const auto ball = world.spawn(Ball{.speed = 12});
  Player& player = join_and_predict(ball);
  in_step([&] { world.hide(ball); });
  run(1s);
  EXPECT_EQ(player.notices.back().cause, rep::VanishCause::OutOfView);
  EXPECT_EQ(player.client.predicted(ball), nullptr);
  in_step([&] { world.reset_visibility(ball); });
  run(2s);
  EXPECT_EQ(player.client.predicted(ball), nullptr);
  EXPECT_TRUE(player.client.set_predicted(ball, true));
  run(1s);
  expect_drawn_ahead(player, ball);
}

TEST_P(Others, NoStepIsReplayedWhileEverythingIsPredictedRight) {
  // The ball's speed is no whole number of steps a tick, so the values that the player is sent are rounded.
  const auto ball = world.spawn(Ball{.speed = 1.37F});
  Player& player = join_and_predict(ball);
  float phase = 0;
  player.pad = [&] { return Drive{.stick = std::sin(phase += 0.3F)}; };
  give(player, Car{.spin = 50});
  player.replayed_steps = 0;
  const std::uint64_t corrections = player.client.stats().corrections;
  run(10s);
  // An input that is lost too often reaches the host late, and that is a true misprediction.
  const bool lossy = GetParam().link.loss > 0;
  EXPECT_LE(player.client.stats().corrections - corrections, lossy ? 6U : 0U);
  EXPECT_LE(player.replayed_steps, lossy ? 50 : 0);
}

// The host pushes the car and both balls alike in every tick, which the player cannot foresee.
TEST_P(Others, AllPredictedObjectsAreRolledBackToOneTick) {
  Player& player = join();
  const std::array balls{world.spawn(Ball{}), world.spawn(Ball{})};
  const auto car = give(player, Car{});
  for (const auto ball : balls) player.client.set_predicted(ball, true);
  run(1s);
  script = [&](rep::Step) {
    const float x = world.edit(car)->at.x += 1;
    for (const auto ball : balls) world.edit(ball)->at.x = x;
  };
  player.replayed_steps = 0;
  player.before_step = [&](rep::Step) {
    for (const auto ball : balls) EXPECT_EQ(player.client.predicted(ball)->at.x, player.client.predicted(car)->at.x);
  };
  run(3s);
  EXPECT_GT(player.replayed_steps, 60);
  EXPECT_GT(player.client.predicted(car)->at.x, 70);
}

TEST_P(Others, ThePlayersKickOfABallIsDrawnAtOnceAndNotCorrected) {
  collide = [](Car& car, Ball& ball) {
    if (ball.at.x - car.at.x < 1.1F) ball.speed = 9;
  };
  const auto ball = world.spawn(Ball{.at = {5, 0}});
  Player& player = join_and_predict(ball);
  const auto car = give(player, Car{});
  const std::uint64_t corrections = player.client.stats().corrections;
  player.pad = [] { return Drive{.stick = 1}; };
  float nearest = 5;
  player.draw = [&] { nearest = std::min(nearest, player.client.shown(ball)->at.x - player.client.shown(car)->at.x); };
  run(2s);
  EXPECT_NEAR(nearest, 1, 0.02);
  EXPECT_EQ(world.find(ball)->speed, 9);
  EXPECT_EQ(player.client.stats().corrections, corrections);
}

TEST_P(Others, ASharedInputSteersAnothersCar) {
  Player& driver = join();
  const auto car = give(driver, Car{});
  Player& player = join_and_predict(car);
  float stick = 0;
  player.after_step = [&](rep::Step) { stick = player.client.input(car).stick; };
  for (const float held : {0.5F, -1.0F, 0.0F}) {
    driver.pad = [held] { return Drive{.stick = held}; };
    run(1s);
    EXPECT_FLOAT_EQ(stick, held);
    player.replayed_steps = 0;
    run(1s);
    EXPECT_NEAR(player.client.shown(car)->at.x, driver.client.shown(car)->at.x, 0.5);
    EXPECT_LE(player.replayed_steps, GetParam().link.loss > 0 ? 20 : 0);
  }
}

TEST_P(Others, ASharedPressIsNotRepeated) {
  Player& driver = join();
  const auto car = give(driver, Car{});
  Player& player = join_and_predict(car);
  int honks = 0;
  bool pressed = false;
  driver.pad = [&] { return Drive{.honk = std::exchange(pressed, false)}; };
  player.after_step = [&](rep::Step) { EXPECT_LE(player.client.predicted(car)->honks, honks); };
  while (honks < 5) {
    ++honks;
    pressed = true;
    run(1010ms);
    EXPECT_EQ(player.client.predicted(car)->honks, honks);
  }
}

TEST_P(Others, ASharedInputEndsWhenTheCarLosesItsDriver) {
  Player& driver = join();
  driver.pad = [] { return Drive{.stick = 1}; };
  const auto car = give(driver, Car{});
  Player& player = join_and_predict(car);
  in_step([&] { world.set_owner(car, {}); });
  run(2s);
  EXPECT_NEAR(player.client.shown(car)->at.x, world.find(car)->at.x, 0.011);
}

TEST_P(Others, AnInputThatIsNotSharedIsNeverPassedOn) {
  Player& owner = join();
  owner.pad = [] { return Drive{.stick = 1}; };
  const auto walker = give(owner, Walker{});
  Player& player = join_and_predict(walker);
  player.after_step = [&](rep::Step) { EXPECT_EQ(player.client.input(walker).stick, 0); };
  run(1s);
  EXPECT_GT(player.client.predicted(walker)->at.x, 30);
}

TEST_P(Others, TheOwnersFieldsAreNeverPassedOn) {
  Player& driver = join();
  const auto car = give(driver, Car{.speed = 1, .fuel = 50});
  Player& player = join_and_predict(car);
  const std::uint64_t corrections = player.client.stats().corrections;
  in_step([&] { world.edit(car)->fuel = 40; });
  run(1s);
  EXPECT_EQ(driver.client.predicted(car)->fuel, 40);
  EXPECT_EQ(player.client.predicted(car)->fuel, 0);
  EXPECT_EQ(player.client.latest(car)->fuel, 0);
  EXPECT_EQ(player.client.stats().corrections, corrections);
}

TEST_P(Others, ACarThatWasChosenStaysPredictedThroughChangesOfOwner) {
  const auto car = world.spawn(Car{.speed = 12, .fuel = 50});
  Player& player = join_and_predict(car);
  Track track;
  follow(player, car, track);
  in_step([&] { world.set_owner(car, player.client.connection()); });
  run(1s);
  EXPECT_EQ(player.client.predicted(car)->fuel, 50);
  in_step([&] { world.set_owner(car, {}); });
  run(1s);
  expect_drawn_ahead(player, car);
  EXPECT_EQ(player.client.latest(car)->fuel, 0);
  EXPECT_EQ(track.most_back, 0);
  EXPECT_LT(track.most_forward, 0.2);
}

TEST_P(Others, ARewindGivesThePastOfAChosenObjectWhilePredictionIsOff) {
  const auto ball = world.spawn(Ball{.speed = 12});
  world.set_priority(ball, 10);
  Player& player = join_and_predict(ball);
  player.client.set_smoothing({.prediction = false});
  run(3s);
  float rewound = 0;
  on_throw = [&](const rep::From<Throw>& thrown) { rewound = world.rewind(thrown, ball)->at.x; };
  const float shown = player.client.shown(ball)->at.x;
  player.client.send(Throw{});
  run(1s);
  EXPECT_NEAR(rewound, shown, 0.05);
}

TEST_P(Others, ARewindGivesThePresentOnlyWhileTheSenderPredicts) {
  const auto ball = world.spawn(Ball{.speed = 12});
  world.set_priority(ball, 10);
  Player& player = join_and_predict(ball);
  std::vector<float> behind;
  on_throw = [&](const rep::From<Throw>& thrown) {
    behind.push_back(world.find(ball)->at.x - world.rewind(thrown, ball)->at.x);
  };
  player.client.send(Throw{});
  run(1s);
  player.client.set_predicted(ball, false);
  run(1s);
  player.client.send(Throw{});
  run(1s);
  EXPECT_THAT(behind, testing::ElementsAre(0, testing::Gt(1)));
}

TEST(SetPredicted, IsRefusedForWhatCannotBePredicted) {
  Match match;
  const auto runner = match.world.spawn(Runner{});
  const auto distant = match.world.spawn(Ball{.at = {2000, 0}});
  Player& player = match.join();
  EXPECT_FALSE(player.client.set_predicted(runner, true));
  EXPECT_FALSE(player.client.set_predicted(distant, true));
  EXPECT_FALSE(player.client.set_predicted({}, true));
  EXPECT_EQ(player.client.predicted(runner), nullptr);
}

TEST(SetPredicted, IsRefusedAtWireLevel1AndInPlace) {
  Match old({.client = {.wire_level = 1}});
  const auto ball = old.world.spawn(Ball{});
  EXPECT_FALSE(old.join().client.set_predicted(ball, true));

  Match shared({.client = {.encoding = rep::Encoding::InPlace}});
  const auto car = shared.world.spawn(Car{});
  Player& player = shared.connect();
  player.client.connect(shared.host.local());
  shared.run(1s);
  ASSERT_TRUE(player.client.holds(car));
  EXPECT_FALSE(player.client.set_predicted(car, true));
}

TEST(SetPredicted, MakesNoDifferenceToTheOwner) {
  Match match;
  Player& player = match.join();
  const auto car = match.give(player, Car{});
  EXPECT_TRUE(player.client.set_predicted(car, false));
  match.run(1s);
  EXPECT_NE(player.client.predicted(car), nullptr);
}

TEST(SetPredicted, MayBeCalledInALoopOverThePredictedObjects) {
  Match match;
  for (int i = 0; i < 6; ++i) match.world.spawn(Ball{.value = i});
  Player& player = match.join();
  for (auto [id, ball] : player.client.latest<Ball>()) player.client.set_predicted(id, true);
  match.run(1s);
  for (auto [id, ball] : player.client.predicted<Ball>()) player.client.set_predicted(id, ball.value % 2 == 0);
  match.run(1s);
  std::vector<int> values;
  for (auto [id, ball] : player.client.predicted<Ball>()) values.push_back(ball.value);
  EXPECT_THAT(values, testing::UnorderedElementsAre(0, 2, 4));
}

TEST(SetPredicted, OutlastsAResume) {
  Match match({.host = {.grace = 30s}});
  Player& driver = match.join();
  const auto car = match.give(driver, Car{});
  const auto ball = match.world.spawn(Ball{});
  Player& player = match.join();
  player.client.set_predicted(car, true);
  match.run(1s);
  match.interrupt(player, [&] {
    driver.pad = [] { return Drive{.stick = 1}; };
    player.client.set_predicted(ball, true);
    match.world.edit(ball)->speed = 6;
  });
  player.replayed_steps = 0;
  match.run(1s);
  EXPECT_NEAR(player.client.shown(car)->at.x, driver.client.shown(car)->at.x, 0.5);
  EXPECT_GT(player.client.shown(ball)->at.x, match.world.find(ball)->at.x);
  EXPECT_EQ(player.replayed_steps, 0);
}

}  // namespace
}  // namespace moment
