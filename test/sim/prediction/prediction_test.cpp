// The player's own avatar: the clock, inputs and prediction.
#include <cmath>
#include <map>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "match.h"

namespace prediction {
namespace {

constexpr net::Move kForward{.stick = {1, 0}};

void hold(Player& player, const net::Move& move) {
  player.pad = [move](rep::Id<net::Avatar>) { return move; };
}

void keep_fidgeting(Player& player) {
  player.pad = [&player](rep::Id<net::Avatar> id) { return fidget(player.steps + id.bits % 5); };
}

// What becomes of the inputs of a player whose input changes in every step. Shares are percentages of the host's ticks.
struct InputFigures {
  double corrected = 0;
  double smeared = 0;
  Tally held;
};

InputFigures play_ten_minutes(const char* title, const PlayerSetup& setup) {
  Match match;
  Player& player = match.join(setup);
  keep_fidgeting(player);
  const rep::ConnectionStats before = match.stats(player);
  const std::uint64_t corrections = player.client.stats().corrections;
  InputFigures figures;
  match.scripts.emplace_back([&](rep::Step) { figures.held.add(match.stats(player).inputs_waiting); });
  match.run(10min);

  const rep::ConnectionStats after = match.stats(player);
  figures.corrected = percent(player.client.stats().corrections - corrections, figures.held.count);
  figures.smeared = percent(after.inputs_smeared - before.inputs_smeared, figures.held.count);
  fmt::print("{}: {:.3f}% of ticks corrected, {:.3f}% smeared, {} inputs ditched, {:.2f} ticks of input held\n", title,
             figures.corrected, figures.smeared, after.inputs_ditched - before.inputs_ditched, figures.held.mean());
  EXPECT_GT(match.world.find(player.avatar)->jumps, 2500);
  return figures;
}

void expect_smooth(const InputFigures& figures) {
  EXPECT_LT(figures.corrected, 1);
  EXPECT_LT(figures.smeared, 1);
  EXPECT_LE(figures.held.mean(), 3);
}

TEST(Pause, StopsPredictionUntilTheHostGoesOn) {
  Match match;
  Player& player = match.join();
  keep_fidgeting(player);
  match.run(1s);
  match.host.set_paused(true);
  match.run(2s);
  EXPECT_TRUE(player.client.paused());
  EXPECT_TRUE(match.join({.seed = 2}).client.paused());
  const std::uint64_t corrections = player.client.stats().corrections;
  match.run(3s);
  EXPECT_EQ(player.client.stats().corrections, corrections);
  EXPECT_EQ(player.client.predicted(player.avatar)->at, match.world.find(player.avatar)->at);

  match.host.set_paused(false);
  const auto jumps = match.world.find(player.avatar)->jumps;
  match.run(2s);
  EXPECT_FALSE(player.client.paused());
  EXPECT_GT(match.world.find(player.avatar)->jumps, jumps);
}

TEST(TenMinutes, FewTicksAreCorrectedOrSmearedOnABadLink) { expect_smooth(play_ten_minutes("Bad link", {})); }

TEST(TenMinutes, AFastClockChangesNothing) {
  expect_smooth(play_ten_minutes("Clock 0.1% fast", {.seed = 2, .drift = 0.001}));
}

TEST(TenMinutes, ASlowClockChangesNothing) {
  expect_smooth(play_ten_minutes("Clock 0.1% slow", {.seed = 3, .drift = -0.001}));
}

TEST(TenMinutes, TheTablesEncodingPredictsAsWell) {
  expect_smooth(play_ten_minutes("Tables encoding", {.seed = 4, .encoding = rep::Encoding::Tables}));
}

TEST(TenMinutes, NoTickIsCorrectedOnACleanLink) {
  const InputFigures figures = play_ten_minutes("Clean link", {.link = kCleanLink});
  EXPECT_EQ(figures.corrected, 0);
  EXPECT_EQ(figures.smeared, 0);
}

TEST(TenMinutes, OwnInputShowsInTheNextStep) {
  Match match;
  Player& player = match.join();
  std::optional<rep::Time> pushed;
  float from = 0;
  Tally wait;
  // A push of five steps every two seconds, each from rest.
  player.pad = [&](rep::Id<net::Avatar>) { return player.steps % 60 < 5 ? kForward : net::Move{}; };
  player.stepped = [&](rep::Step step) {
    if (step.replay || player.steps % 60 != 0) return;
    EXPECT_GT(player.client.predicted(player.avatar)->at.x, from + kStride / 2);
    pushed = match.now();
  };
  player.draw = [&] {
    const float x = player.client.shown(player.avatar)->at.x;
    if (!pushed) {
      from = x;
    } else if (x > from + kPositionStep) {
      wait.add(millis(match.now() - *pushed));
      pushed.reset();
    }
  };
  match.run(10min);

  fmt::print("Own input: on screen {:.1f} ms after its step on average, {:.1f} ms at most\n", wait.mean(), wait.most);
  EXPECT_GE(wait.count, 299);
  EXPECT_LT(wait.most, millis(kTick));
}

TEST(Clock, EstimatesTheHostsPresent) {
  Match match;
  Player& player = match.join({.drift = 0.001});
  Tally error;
  player.draw = [&] { error.add(player.client.host_time() - match.ticks()); };
  match.run(1min);
  fmt::print("Host time: off by {:.2f} to {:.2f} ticks\n", error.least, error.most);
  EXPECT_GT(error.least, -1.5);
  EXPECT_LT(error.most, 1.5);
}

TEST(Clock, FollowsAChangeOfLatencyByAFewPercentAndNeverJumps) {
  Match match;
  Player& player = match.join({.link = kCleanLink, .frame_rate = 1000});
  keep_fidgeting(player);
  std::vector<rep::Time> times;
  player.stepped = [&](rep::Step step) {
    if (!step.replay) times.push_back(match.now());
  };
  for (const rep::Time latency : {175ms, 25ms}) {
    player.link.set({.latency = latency});
    match.run(15s);
    const std::uint64_t smeared = match.stats(player).inputs_smeared;
    match.run(5s);
    EXPECT_EQ(match.stats(player).inputs_smeared, smeared);
    EXPECT_LE(match.stats(player).inputs_waiting, 3U);
  }

  Tally gap;
  Tally rate;
  for (std::size_t i = kTickRate; i < times.size(); ++i) {
    gap.add(millis(times[i] - times[i - 1]));
    rate.add(1000 / millis(times[i] - times[i - kTickRate]));
  }
  fmt::print("Step rate: {:.3f} to {:.3f} of the host's\n", rate.least, rate.most);
  EXPECT_GT(rate.least, 0.94);
  EXPECT_LT(rate.most, 1.06);
  EXPECT_GT(gap.least, 30);
  EXPECT_LT(gap.most, 37);
}

TEST(Input, AStepsTickIsTheOneInWhichTheHostConsumesIt) {
  Match match;
  Player& player = match.join({.link = kCleanLink});
  keep_fidgeting(player);
  std::vector<rep::Tick> pressed;
  std::vector<rep::Tick> consumed;
  player.stepped = [&](rep::Step step) {
    if (!step.replay && player.client.input(player.avatar).jump) pressed.push_back(step.tick);
  };
  match.scripts.emplace_back([&](rep::Step step) {
    if (match.world.input(player.avatar).jump) consumed.push_back(step.tick);
  });
  match.run(5s);
  hold(player, {});
  match.run(1s);
  EXPECT_GT(pressed.size(), 20U);
  EXPECT_EQ(pressed, consumed);
}

TEST(Input, SendingFasterMovesNobodyFaster) {
  Match match;
  Player& honest = match.join({.link = kCleanLink});
  Player& hasty = match.join({.link = {.latency = 75ms, .duplicates = 0.5}, .drift = 2});
  hold(honest, kForward);
  hold(hasty, kForward);
  match.run(2s);
  const auto lead = [&] { return match.world.find(hasty.avatar)->at.x - match.world.find(honest.avatar)->at.x; };
  const float before = lead();
  const std::uint64_t steps = hasty.steps;
  match.run(20s);
  EXPECT_GT(hasty.steps - steps, 30U * kTickRate);
  EXPECT_GT(match.world.find(hasty.avatar)->at.x, 100);
  EXPECT_LE(lead(), before + kPositionStep);
}

TEST(Input, AMissingOneIsRepeatedBrieflyWithoutItsPressAndThenNeutral) {
  Match match;
  Player& player = match.join({.link = kCleanLink});
  hold(player, {.stick = {1, 0}, .jump = true});
  match.run(1s);
  player.link.set(rep::Direction::ToHost, {.loss = 1});
  int repeated = 0;
  int neutral = 0;
  match.scripts.emplace_back([&](rep::Step) {
    const net::Move move = match.world.input(player.avatar);
    if (move == kForward) ++repeated;
    if (move == net::Move{}) ++neutral;
    EXPECT_TRUE(neutral == 0 || move == net::Move{});
    EXPECT_TRUE(repeated == 0 || !move.jump);
  });
  match.run(2s);
  EXPECT_GE(repeated, 2);
  EXPECT_LE(repeated, 8);
  EXPECT_GE(neutral, 45);
}

TEST(Input, TheSurplusAfterAStallIsDitchedWithNoPressLostOrDoubled) {
  for (const rep::Time stall : {300ms, 700ms}) {
    SCOPED_TRACE(millis(stall));
    Match match;
    Player& player = match.join({.link = kCleanLink});
    keep_fidgeting(player);
    match.run(1s);
    // All that is sent during the stall arrives at its end.
    std::optional<rep::Time> end;
    player.link.set_filter([&](const rep::SimulatedPacket& packet) {
      if (!end) end = packet.time + stall;
      return rep::PacketFate{.delay =
                                 packet.direction == rep::Direction::ToHost ? std::max(*end - packet.time, {}) : 0s};
    });
    match.run(stall + 2s);
    EXPECT_GT(match.stats(player).inputs_ditched, 0U);
    EXPECT_LE(match.stats(player).inputs_waiting, 4U);

    hold(player, {});
    match.run(2s);
    EXPECT_EQ(match.world.find(player.avatar)->jumps, player.presses);
    EXPECT_EQ(*player.client.predicted(player.avatar), *player.client.latest(player.avatar));
  }
}

class Prediction : public testing::TestWithParam<rep::Encoding> {
 protected:
  void shove(rep::Id<net::Avatar> id, float metres) { match.world.edit(id)->at.y += metres; }
  std::uint64_t corrections() const { return player.client.stats().corrections; }

  Match match;
  Player& player = match.join({.link = kCleanLink, .encoding = GetParam()});
};

INSTANTIATE_TEST_SUITE_P(Encodings, Prediction, testing::Values(rep::Encoding::Packed, rep::Encoding::Tables),
                         [](const auto& test) { return test.param == rep::Encoding::Packed ? "Packed" : "Tables"; });

TEST_P(Prediction, ACorrectionReplaysTheUnconfirmedStepsWithTheirInputs) {
  keep_fidgeting(player);
  std::map<rep::Tick, net::Move> inputs;
  std::vector<rep::Tick> replayed;
  player.stepped = [&](rep::Step step) {
    const net::Move move = player.client.input(player.avatar);
    if (step.replay) replayed.push_back(step.tick);
    EXPECT_EQ(inputs.try_emplace(step.tick, move).first->second, move);
  };
  match.run(1s);
  ASSERT_TRUE(replayed.empty());
  shove(player.avatar, 1);
  match.run(2s);

  EXPECT_EQ(corrections(), 1U);
  ASSERT_GE(replayed.size(), 4U);
  EXPECT_EQ(replayed.back() - replayed.front() + 1, replayed.size());
  EXPECT_EQ(player.client.predicted(player.avatar)->jumps, player.presses);
}

TEST_P(Prediction, CorrectingOneOfTwoObjectsLeavesTheOtherOnItsPath) {
  const auto second = match.world.spawn(net::Avatar{.at = {0, 5}}, {.owner = player.client.connection()});
  match.run(1s);
  keep_fidgeting(player);
  std::map<rep::Tick, net::Avatar> foreseen;
  player.stepped = [&](rep::Step step) {
    const net::Avatar& state = *player.client.predicted(second);
    EXPECT_EQ(foreseen.try_emplace(step.tick, state).first->second, state);
  };
  match.run(1s);
  const std::uint64_t before = corrections();
  shove(player.avatar, 1);
  match.run(2s);
  EXPECT_EQ(corrections(), before + 1);
  // A predicted value is rounded only when its step ends, so the two may differ slightly.
  EXPECT_NEAR(foreseen.at(player.client.tick()).at.x, player.client.latest(second)->at.x, kPositionStep / 2);
  EXPECT_NEAR(foreseen.at(player.client.tick()).at.y, player.client.latest(second)->at.y, kPositionStep / 2);
}

TEST_P(Prediction, ACorrectionIsEasedInOnScreen) {
  hold(player, kForward);
  match.run(1s);
  float last = 0;
  Tally move;
  player.draw = [&] {
    const float y = player.client.shown(player.avatar)->at.y;
    move.add(y - last);
    last = y;
  };
  shove(player.avatar, 1);
  match.run(150ms);
  EXPECT_EQ(player.client.predicted(player.avatar)->at.y, 1);
  match.run(850ms);
  EXPECT_NEAR(last, 1, kPositionStep);
  EXPECT_GE(move.least, 0);
  EXPECT_LT(move.most, 0.15);
}

TEST_P(Prediction, ATeleportIsNotEasedIn) {
  player.draw = [&] {
    const float y = player.client.shown(player.avatar)->at.y;
    EXPECT_TRUE(y == 0 || y == 3) << y;
  };
  shove(player.avatar, 3);
  match.world.teleport(player.avatar);
  match.run(1s);
  EXPECT_EQ(player.client.shown(player.avatar)->at.y, 3);
}

TEST_P(Prediction, SteadyWalkingIsDrawnSteadilyBetweenSteps) {
  hold(player, kForward);
  match.run(1s);
  std::optional<float> last;
  Tally speed;
  player.draw = [&] {
    const float x = player.client.shown(player.avatar)->at.x;
    if (last) speed.add((x - *last) * 144);
    last = x;
  };
  match.run(5s);
  EXPECT_GT(speed.least, kSpeed * 0.9);
  EXPECT_LT(speed.most, kSpeed * 1.1);
}

TEST_P(Prediction, CanBeSwitchedOffAndOnWhileWalking) {
  hold(player, kForward);
  const auto lead = [&] { return player.client.shown(player.avatar)->at.x - match.world.find(player.avatar)->at.x; };
  for (const bool prediction : {true, false, true}) {
    player.client.set_smoothing({.prediction = prediction});
    match.run(2s);
    EXPECT_GT(prediction ? lead() : -lead(), kStride);
  }
  EXPECT_GT(match.world.find(player.avatar)->at.x, 33);
}

// The player predicts a walk through a door that is shut only on the host. Returns the time from its last step until
// the correction has put it back in front of the door.
rep::Time time_to_pull_back(const PlayerSetup& setup) {
  Match match;
  Player& player = match.join(setup);
  match.scripts.emplace_back([&](rep::Step) { *match.world.edit(player.avatar) = {}; });
  const std::uint64_t last_step = player.steps + 3;
  rep::Time walked = {};
  rep::Time beyond = {};
  player.pad = [&](rep::Id<net::Avatar>) {
    if (player.steps > last_step) return net::Move{};
    walked = match.now();
    return kForward;
  };
  player.draw = [&] {
    if (player.client.predicted(player.avatar)->at.x > 0) beyond = match.now();
  };
  match.run(2s);
  EXPECT_GT(beyond, walked);
  EXPECT_NEAR(player.client.shown(player.avatar)->at.x, 0, kPositionStep);
  return beyond - walked;
}

TEST(BlockedMove, IsPulledBackWithinARoundTripAndAFewTicks) {
  const rep::Time clean = time_to_pull_back({.link = kCleanLink});
  Tally bad;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) bad.add(millis(time_to_pull_back({.seed = seed})));
  fmt::print("Blocked move: undone in {:.0f} ms on a clean link; {:.0f} ms on a bad one, {:.0f} ms at most\n",
             millis(clean), bad.mean(), bad.most);
  EXPECT_LT(millis(clean), millis(150ms + 3 * kTick));
  // The longest round trip that the jitter allows.
  EXPECT_LT(bad.most, millis(210ms + 5 * kTick));
}

}  // namespace
}  // namespace prediction
