// How other people's objects are drawn.
#include <cmath>
#include <numbers>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "match.h"

namespace prediction {
namespace {

double straight(double tick) { return tick * kStride; }

// What a player sees, frame by frame, of an object that runs straight.
struct Sightings {
  // Its speed from one frame to the next, in metres a second.
  Tally speed;
  // How long ago the host had the object where it is drawn, and the delay that the client reports, in milliseconds.
  Tally age;
  Tally delay;
  // The percentage of frames that draw it beyond the latest state, and of those that the client counts as extrapolated.
  double beyond = 0;
  double extrapolated = 0;
};

template <class T>
Sightings watch(Match& match, Player& player, rep::Id<T> id, rep::Time length) {
  Sightings seen;
  std::uint64_t beyond = 0;
  std::optional<std::pair<rep::Time, double>> last;
  const std::uint64_t extrapolated = player.client.stats().extrapolated;
  player.draw = [&] {
    const double x = player.client.shown(id)->at.x;
    if (last) seen.speed.add(1000 * (x - last->second) / millis(match.now() - last->first));
    last = {match.now(), x};
    seen.age.add((match.ticks() - x / kStride) * millis(kTick));
    seen.delay.add(millis(rep::Time(player.client.stats().interpolation_delay)));
    beyond += x > player.client.latest(id)->at.x ? 1 : 0;
  };
  match.run(length);
  player.draw = {};
  seen.beyond = percent(beyond, seen.age.count);
  seen.extrapolated = percent(player.client.stats().extrapolated - extrapolated, seen.age.count);
  return seen;
}

void watch_ten_minutes(const char* title, const PlayerSetup& setup) {
  Match match;
  const auto runner = match.spawn_on<net::Runner>(straight);
  const Sightings seen = watch(match, match.join(setup), runner, 10min);
  const double waited = seen.age.mean() - millis(kBadLink.latency + kBadLink.jitter / 2);
  fmt::print(
      "{}: {:.3f}% of frames extrapolated ({:.3f}% reported), mean delay {:.0f} ms ({:.0f} ms reported), "
      "drawn at {:.2f} to {:.2f} m/s\n",
      title, seen.beyond, seen.extrapolated, waited, seen.delay.mean(), seen.speed.least, seen.speed.most);
  EXPECT_GE(seen.speed.least, 0);
  EXPECT_LT(seen.beyond, 1);
  EXPECT_LT(seen.extrapolated, 1);
  EXPECT_LT(waited, 150);
  EXPECT_LT(seen.delay.mean(), 150);
}

TEST(TenMinutes, ASteadyObjectNeverStepsBackAndIsSeldomExtrapolated) { watch_ten_minutes("Steady object", {}); }

TEST(TenMinutes, ASteadyObjectIsAsSmoothOnADriftingClock) {
  watch_ten_minutes("Steady object, clock 0.1% fast", {.seed = 2, .drift = 0.001});
  watch_ten_minutes("Steady object, clock 0.1% slow, tables",
                    {.seed = 3, .drift = -0.001, .encoding = rep::Encoding::Tables});
}

// The parameter is frames a second.
class Interpolation : public testing::TestWithParam<int> {
 protected:
  Player& join(const rep::LinkConditions& link = kCleanLink, std::uint64_t seed = 1) {
    return match.join({.link = link, .seed = seed, .frame_rate = GetParam()});
  }

  // Expects that in every frame the object is where its path has it at the moment shown.
  void expect_on_path(Player& player, const std::function<double(double)>& path, rep::Time length) {
    const auto runner = match.spawn_on<net::Runner>(path);
    match.run(1s);
    Tally error;
    player.draw = [&] { error.add(std::abs(player.client.shown(runner)->at.x - path(player.client.shown_time()))); };
    match.run(length);
    player.draw = {};
    EXPECT_LT(error.most, kPositionStep);
  }

  Match match;
};

INSTANTIATE_TEST_SUITE_P(FrameRates, Interpolation, testing::Values(20, 60, 500), testing::PrintToStringParamName());

TEST_P(Interpolation, EachKindOfFieldFollowsItsOwnRule) {
  constexpr double kTurn = 2 * std::numbers::pi;
  // Radians a tick, so the angle wraps and the quaternion changes sign about twice a second.
  constexpr double kSpin = 0.4;
  const auto dial = match.world.spawn(net::Dial{});
  match.scripts.emplace_back([&](rep::Step step) {
    const auto tick = static_cast<float>(step.tick);
    const auto angle = static_cast<float>(std::remainder(tick * kSpin, kTurn));
    *match.world.edit(dial) = {tick, angle, {0, 0, std::sin(angle / 2), std::cos(angle / 2)}, tick};
  });
  Player& player = join();
  Tally level;
  Tally heading;
  Tally turn;
  Tally length;
  Tally gear;
  player.draw = [&] {
    const net::Dial& shown = *player.client.shown(dial);
    const double time = player.client.shown_time();
    level.add(std::abs(shown.level - time));
    heading.add(std::abs(std::remainder(shown.heading - time * kSpin, kTurn)));
    turn.add(std::abs(std::remainder(2 * std::atan2(shown.turn.z, shown.turn.w) - time * kSpin, kTurn)));
    length.add(std::abs(std::hypot(shown.turn.z, shown.turn.w) - 1));
    gear.add(std::abs(shown.gear - std::floor(time)));
  };
  match.run(5s);
  EXPECT_LT(level.most, 0.01);
  EXPECT_LT(heading.most, 0.005);
  EXPECT_LT(turn.most, 0.005);
  EXPECT_LT(length.most, 0.001);
  EXPECT_EQ(gear.most, 0);
}

TEST_P(Interpolation, MotionIsEvenOnABadLink) {
  const auto runner = match.spawn_on<net::Runner>(straight);
  const Sightings seen = watch(match, join(kBadLink), runner, 30s);
  EXPECT_GT(seen.speed.least, kSpeed * 0.5);
  EXPECT_LT(seen.speed.most, kSpeed * 1.5);
  EXPECT_LT(seen.beyond, 1);
}

TEST_P(Interpolation, AStopIsNotOvershot) {
  Player& player = join();
  const double stop = match.last_tick() + 60;
  expect_on_path(
      player, [stop](double tick) { return std::min(tick, stop) * kStride; }, 3s);
}

TEST_P(Interpolation, AStopIsNotOvershotWhileAHiddenFieldKeepsChanging) {
  Player& player = join();
  match.scripts.emplace_back([&](rep::Step) {
    for (auto [id, runner] : match.world.edit_all<net::Runner>()) ++runner.breath;
  });
  const double stop = match.last_tick() + 60;
  expect_on_path(
      player, [stop](double tick) { return straight(std::min(tick, stop)); }, 3s);
}

TEST_P(Interpolation, AStopThatIsHeardOfLateIsEasedBackTo) {
  Player& player = join();
  const double stop = match.last_tick() + 60;
  const auto runner = match.spawn_on<net::Runner>([stop](double tick) { return straight(std::min(tick, stop)); });
  match.run(1900ms);
  player.link.set({.loss = 1});
  match.run(600ms);
  player.link.set(kCleanLink);
  const Sightings seen = watch(match, player, runner, 3s);
  EXPECT_LT(seen.speed.least, 0);
  EXPECT_GT(seen.speed.least, -3 * kSpeed);
  EXPECT_EQ(*player.client.shown(runner), *player.client.latest(runner));
  EXPECT_NEAR(player.client.shown(runner)->at.x, straight(stop), kPositionStep);
}

TEST_P(Interpolation, ALoneChangeTakesOneTickAndIsNotOvershot) {
  Player& player = join();
  const double start = match.last_tick() + 60;
  expect_on_path(
      player, [start](double tick) { return std::clamp(tick - start, 0.0, 1.0); }, 3s);
}

TEST_P(Interpolation, AfterARestMotionStartsAtItsTick) {
  Player& player = join();
  const double start = match.last_tick() + 10 * kTickRate;
  expect_on_path(
      player, [start](double tick) { return std::max(tick - start, 0.0) * kStride; }, 11s);
}

TEST_P(Interpolation, ATeleportIsNotDrawnOnTheWay) {
  // The runner leaps 20 m every second.
  const auto runner =
      match.spawn_on<net::Runner>([](double tick) { return straight(tick) + 20 * std::floor(tick / 30); });
  match.scripts.emplace_back([&](rep::Step step) {
    if (step.tick % 30 == 0) match.world.teleport(runner);
  });
  Player& player = join(kBadLink);
  Tally astray;
  player.draw = [&] {
    const double ahead = player.client.shown(runner)->at.x - straight(player.client.shown_time());
    astray.add(std::abs(std::remainder(ahead, 20)));
  };
  match.run(1min);
  EXPECT_LT(astray.most, 5 * kStride);
  EXPECT_GT(player.client.shown(runner)->at.x, 1500);
}

TEST(RestThenMotion, NeitherJumpsNorGlidesEarlyOnABadLink) {
  Tally early;
  Tally speed;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    Match match;
    Player& player = match.join({.seed = seed});
    const double start = match.last_tick() + 10 * kTickRate;
    const auto runner =
        match.spawn_on<net::Runner>([start](double tick) { return straight(std::max(tick - start, 0.0)); });
    match.run(9s);
    double last = 0;
    player.draw = [&] {
      const double x = player.client.shown(runner)->at.x;
      if (player.client.shown_time() <= start) early.add(x);
      speed.add((x - last) * 144);
      last = x;
    };
    match.run(2s);
    EXPECT_GT(last, 4);
  }
  fmt::print("Rest, then motion: {:.3f} m early, drawn at {:.2f} to {:.2f} m/s\n", early.most, speed.least, speed.most);
  EXPECT_EQ(early.most, 0);
  EXPECT_GE(speed.least, 0);
  EXPECT_LT(speed.most, 2 * kSpeed);
}

class Delay : public testing::Test {
 protected:
  Sightings watch_runner(rep::Time length) { return watch(match, player, runner, length); }

  Match match;
  rep::Id<net::Runner> runner = match.spawn_on<net::Runner>(straight);
  Player& player = match.join({.link = kCleanLink});
};

TEST_F(Delay, RisesWithJitterAndFallsAfterIt) {
  const Sightings calm = watch_runner(10s);
  player.link.set({.latency = 75ms, .jitter = 150ms});
  const Sightings rising = watch_runner(5s);
  const Sightings rough = watch_runner(20s);
  player.link.set(kCleanLink);
  const Sightings falling = watch_runner(15s);
  const Sightings after = watch_runner(5s);

  fmt::print("Age on screen: {:.0f} ms, {:.0f} ms with 150 ms of jitter ({:.2f}% extrapolated), {:.0f} ms after it\n",
             calm.age.mean(), rough.age.mean(), rough.beyond, after.age.mean());
  EXPECT_LT(calm.age.mean(), 75 + 2 * millis(kTick));
  EXPECT_GT(rough.age.mean(), calm.age.mean() + 75);
  EXPECT_LT(rough.beyond, 2);
  EXPECT_LT(after.age.mean(), calm.age.mean() + 15);
  EXPECT_GE(rising.speed.least, 0);
  EXPECT_LT(falling.speed.most, kSpeed * 1.25);
}

TEST_F(Delay, FallsAgainAfterASpike) {
  const Sightings calm = watch_runner(5s);
  player.link.set({.latency = 575ms});
  watch_runner(1s);
  player.link.set(kCleanLink);
  watch_runner(10s);
  EXPECT_LT(watch_runner(2s).age.mean(), calm.age.mean() + 15);
}

TEST_F(Delay, IsLongerForALowRateObjectAlone) {
  const Sightings before = watch_runner(5s);
  const auto blimp = match.spawn_on<net::Blimp>(straight);
  match.run(5s);
  const Sightings slow = watch(match, player, blimp, 20s);
  fmt::print("Five updates a second: {:.0f} ms old on screen, {:.2f}% extrapolated, drawn at {:.2f} to {:.2f} m/s\n",
             slow.age.mean(), slow.beyond, slow.speed.least, slow.speed.most);
  EXPECT_LT(slow.beyond, 1);
  EXPECT_LT(slow.age.mean(), before.age.mean() + 250);
  EXPECT_GT(slow.speed.least, kSpeed * 0.8);
  EXPECT_LT(slow.speed.most, kSpeed * 1.2);
  EXPECT_NEAR(watch_runner(5s).age.mean(), before.age.mean(), 10);
}

TEST_F(Delay, ExtrapolationIsBoundedWhenTheLinkIsCut) {
  player.link.set({.loss = 1});
  const Sightings cut = watch_runner(3s);
  const float beyond = player.client.shown(runner)->at.x - player.client.latest(runner)->at.x;
  EXPECT_GT(cut.extrapolated, 0);
  EXPECT_GE(cut.speed.least, 0);
  EXPECT_GT(beyond, 0);
  EXPECT_LE(beyond, kSpeed * 0.3);

  player.link.set(kCleanLink);
  watch_runner(10s);
  EXPECT_LT(watch_runner(1s).age.mean(), 160);
}

TEST_F(Delay, IsGoneWhileInterpolationIsOff) {
  player.client.set_smoothing({.interpolation = false});
  player.draw = [&] { EXPECT_EQ(*player.client.shown(runner), *player.client.latest(runner)); };
  match.run(1s);
  player.client.set_smoothing({});
  watch_runner(2s);
  const Sightings seen = watch_runner(1s);
  EXPECT_GT(seen.speed.least, kSpeed * 0.8);
  EXPECT_EQ(seen.beyond, 0);
}

}  // namespace
}  // namespace prediction
