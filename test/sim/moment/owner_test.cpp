// Prediction of a player's own objects: changes of owner, jumps, rounding, and the messages that go with inputs.
#include <cmath>

#include "match.h"

namespace moment {
namespace {

class Owner : public MatchTest {
 protected:
  // A car that coasts at 12 m/s moves 0.1 m a frame.
  void expect_no_jump(Player& player, rep::Id<Car> car, const std::function<void()>& change) {
    Track track;
    follow(player, car, track);
    run(500ms);
    in_step(change);
    run(2s);
    player.draw = {};
    EXPECT_EQ(track.most_back, 0);
    EXPECT_LT(track.most_forward, 0.3);
    EXPECT_GT(track.frames, 300);
  }
};

INSTANTIATE_TEST_SUITE_P(Moment, Owner, testing::Values(kClean, kLossy, kTables, kLowSendRate),
                         testing::PrintToStringParamName());

TEST_P(Owner, ACarDoesNotJumpWhenItsDriverLosesIt) {
  Player& player = join();
  const auto car = give(player, Car{.speed = 12});
  expect_no_jump(player, car, [&] { world.set_owner(car, {}); });
  EXPECT_EQ(player.client.predicted(car), nullptr);
  EXPECT_LT(player.client.shown(car)->at.x, player.client.latest(car)->at.x);
}

TEST_P(Owner, ACarDoesNotJumpWhenItIsGivenToADriver) {
  const auto car = world.spawn(Car{.speed = 12});
  Player& player = join();
  expect_no_jump(player, car, [&] { world.set_owner(car, player.client.connection()); });
  EXPECT_GT(player.client.shown(car)->at.x, world.find(car)->at.x);
}

TEST_P(Owner, ACarDoesNotJumpWhenItIsTakenAndGivenBackAtOnce) {
  Player& player = join();
  const auto car = give(player, Car{.speed = 12});
  const rep::Tick taken = world.tick() + 20;
  script = [&](rep::Step step) {
    if (step.tick == taken) world.set_owner(car, {});
    if (step.tick == taken + 6) world.set_owner(car, player.client.connection());
  };
  expect_no_jump(player, car, [] {});
  EXPECT_GT(player.client.shown(car)->at.x, world.find(car)->at.x);
}

TEST_P(Owner, APredictedPortalIsNeverDrawnOnTheWay) {
  portal = [](Car& car) {
    const bool enters = (car.at.x > 5 && car.at.x < 500) || car.at.x > 505;
    if (enters) car.at.x = car.at.x < 500 ? 500 : 0;
    return enters;
  };
  Player& driver = join();
  Player& watcher = join();
  Player& predictor = join();
  const auto car = give(driver, Car{});
  predictor.client.set_predicted(car, true);
  run(1s);
  driver.pad = [] { return Drive{.stick = 1}; };
  std::vector<Track> tracks(3);
  std::vector<int> frames_on_the_way(3);
  for (std::size_t i = 0; Player * player : {&driver, &watcher, &predictor}) {
    player->draw = [&, player, index = i++] {
      const float x = player->client.shown(car)->at.x;
      tracks[index].add(x);
      frames_on_the_way[index] += x > 7 && x < 498;
    };
  }
  run(8s);
  EXPECT_THAT(frames_on_the_way, testing::Each(0));
  EXPECT_THAT(tracks, testing::Each(testing::Field(&Track::most_forward, testing::Gt(490))));
}

// Positions have a step of 0.01 m, and these cars move 0.4 and 1.67 steps a tick.
TEST_P(Owner, RoundingDoesNotChangeHowFarASlowCarGoes) {
  Player& player = join();
  for (const float speed : {0.12F, 0.5F}) {
    const auto car = give(player, Car{.speed = speed});
    const float start = world.find(car)->at.x;
    const std::uint64_t corrections = player.client.stats().corrections;
    run(10s);
    EXPECT_NEAR(world.find(car)->at.x - start, 10 * speed, 0.03);
    EXPECT_NEAR(player.client.shown(car)->at.x, world.find(car)->at.x, 0.3 * speed);
    EXPECT_LE(player.client.stats().corrections - corrections, GetParam().link.loss > 0 ? 6U : 0U);
  }
}

TEST_P(Owner, EachPelletOfAShotIsMatchedToItsOwnTwin) {
  Player& player = join();
  const auto pellet = [](int i) { return Runner{.at = {0, static_cast<float>(i)}, .value = i}; };
  on_throw = [&](const rep::From<Throw>& thrown) {
    for (int i = 0; i < 5; ++i) world.spawn(thrown, pellet(i));
  };
  // The pellets end out of order, so that later shots reuse their slots out of order.
  script = [&](rep::Step) {
    for (auto [id, flying] : world.edit_all<Runner>()) {
      if (++flying.at.x > static_cast<float>(20 + flying.value * 3 % 5)) world.destroy(id);
    }
  };
  int matched = 0;
  player.heard = [&](const Notice& notice) {
    if (notice.cause != rep::VanishCause::Matched) return;
    ++matched;
    EXPECT_EQ(player.client.latest(notice.other.as<Runner>())->value, notice.value);
  };
  for (int shot = 0; shot < 10; ++shot) {
    const rep::Ticket ticket = player.client.send(Throw{});
    for (int i = 0; i < 5; ++i) player.client.predict_spawn(ticket, pellet(i));
    run(500ms);
  }
  run(1s);
  EXPECT_EQ(matched, 50);
}

TEST_P(Owner, NothingIsReplayedWithPredictionOff) {
  Player& player = join();
  player.client.set_smoothing({.prediction = false});
  player.pad = [] { return Drive{.stick = 1}; };
  const auto car = give(player, Car{});
  script = [&](rep::Step) { world.edit(car)->at.x += 0.1F; };
  run(3s);
  EXPECT_EQ(player.replayed_steps, 0);
  EXPECT_EQ(player.client.stats().corrections, 0U);
  EXPECT_GT(world.find(car)->at.x, 30);
  EXPECT_LT(player.client.shown(car)->at.x, player.client.latest(car)->at.x);
}

TEST_P(Owner, ACorrectionIsCountedThoughNoInputWasEverSet) {
  Player& player = join();
  const auto car = give(player, Car{});
  for (int i = 0; i < 5; ++i) {
    in_step([&] { world.edit(car)->at.x += 1; });
    run(1s);
  }
  EXPECT_EQ(player.client.stats().corrections, 5U);
  EXPECT_NEAR(player.client.shown(car)->at.x, 5, 0.01);
}

// The player drives, and shoots in every sixth step. A host with a cooldown of six steps must find each shot fair.
template <class Message>
void expect_shots_in_the_steps_of_their_inputs(Setting setting,
                                               std::function<void(const rep::From<Message>&)> Match::*handler) {
  setting.link = {.latency = 50ms, .jitter = 20ms};
  Match match(setting);
  Player& player = match.join();
  player.pad = [] { return Drive{.stick = 1}; };
  const auto car = match.give(player, Car{});
  int steps = 0;
  player.before_step = [&](rep::Step step) {
    if (!step.replay && ++steps % 6 == 0) player.client.send(Message{player.client.predicted(car)->at});
  };
  std::vector<rep::Tick> ticks;
  match.*handler = [&](const rep::From<Message>& shot) {
    EXPECT_NEAR(match.world.find(car)->at.x, shot->at.x, 0.001);
    ticks.push_back(match.world.tick());
  };
  match.run(20s);
  ASSERT_GT(ticks.size(), 95U);
  for (std::size_t i = 1; i < ticks.size(); ++i) EXPECT_GE(ticks[i] - ticks[i - 1], 6U);
}

TEST_P(Owner, AHostsTeleportOfAPositionThatIsNotPredictedIsNeverDrawnOnTheWay) {
  Player& player = join();
  const auto gunner = give(player, Gunner{});
  int on_the_way = 0;
  player.draw = [&] { on_the_way += std::fmod(player.client.shown(gunner)->at.x, 100.0F) != 0; };
  for (int i = 1; i <= 10; ++i) {
    in_step([&] {
      world.edit(gunner)->at.x += 100;
      world.teleport(gunner);
    });
    run(1s);
  }
  EXPECT_EQ(player.client.shown(gunner)->at.x, 1000);
  EXPECT_EQ(on_the_way, 0);
}

TEST(Remainders, CostNothingOnceTheyStopChanging) {
  const auto bytes_at_rest = [](float x) {
    Match match;
    Player& player = match.join();
    player.pad = [] { return Drive{}; };
    const auto car = match.give(player, Car{.at = {1.003F, 0}});
    match.in_step([&] { match.world.edit(car)->at.x = x; });
    match.run(2s);
    const std::uint64_t before = player.link.stats(rep::Direction::ToClient).bytes;
    match.run(5s);
    EXPECT_NEAR(player.client.latest(car)->at.x, x, 1e-5);
    return player.link.stats(rep::Direction::ToClient).bytes - before;
  };
  EXPECT_LT(bytes_at_rest(2.004F), bytes_at_rest(2) + 20);
}

TEST(Menu, ACommandWaitsForNoInputWhileTheGameIsNotStepping) {
  Match match;
  Player& player = match.join();
  match.give(player, Car{});
  player.steps = false;
  match.run(100ms);
  int handled = 0;
  match.on_throw = [&](const rep::From<Throw>&) { ++handled; };
  player.client.send(Throw{});
  match.run(120ms);
  EXPECT_EQ(handled, 1);
}

TEST(Cooldown, ARequestIsHandledInTheStepOfItsInput) {
  for (const Setting& setting : {kClean, kTables, kLowSendRate})
    expect_shots_in_the_steps_of_their_inputs(setting, &Match::on_fire);
}

TEST(Cooldown, ACommandIsHandledInTheStepOfItsInput) {
  for (const Setting& setting : {kClean, kTables, kLowSendRate})
    expect_shots_in_the_steps_of_their_inputs(setting, &Match::on_throw);
}

}  // namespace
}  // namespace moment
