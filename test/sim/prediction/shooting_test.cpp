// Predicted spawns, and lag compensation.
#include <cmath>
#include <set>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "match.h"

namespace prediction {
namespace {

// The parameter seeds the bad link.
class PredictedSpawn : public testing::TestWithParam<int> {
 protected:
  PredictedSpawn() {
    // The host's rocket flies a metre to the side of the predicted one.
    match.on_launch = [this](rep::Connection sender, rep::Ticket ticket) {
      real = match.world.spawn(rep::Pending<net::Launch>{sender, ticket}, net::Rocket{.at = {0, 1}});
      born = match.world.tick();
      return rep::accept;
    };
    player.draw = [this] {
      int count = 0;
      for ([[maybe_unused]] auto rocket : player.client.shown<net::Rocket>()) ++count;
      on_screen.add(count);
    };
  }

  template <class Message = net::Launch>
  void launch() {
    on_screen = {};
    guess = player.client.predict_spawn(player.client.send(Message{}), net::Rocket{});
    ASSERT_NE(player.client.shown(guess), nullptr);
  }

  void expect_one_rocket_on_the_hosts_path() {
    EXPECT_EQ(on_screen.least, 1);
    EXPECT_EQ(on_screen.most, 1);
    ASSERT_EQ(player.rockets_vanished.size(), 1U);
    EXPECT_EQ(player.rockets_vanished[0].id, guess);
    EXPECT_EQ(player.rockets_vanished[0].cause, rep::VanishCause::Matched);
    EXPECT_EQ(player.rockets_vanished[0].successor, real);
    const net::Rocket* rocket = player.client.shown(real);
    ASSERT_NE(rocket, nullptr);
    EXPECT_NEAR(rocket->at.y, 1, kPositionStep);
    EXPECT_NEAR(rocket->at.x, (player.client.shown_time() - static_cast<double>(born - 1)) * kStride, kStride);
  }

  void expect_the_guess_removed_once_and_nothing_left() {
    EXPECT_EQ(on_screen.most, 1);
    EXPECT_EQ(std::ranges::count(player.rockets_vanished, guess, &Player::Ending::id), 1);
    on_screen = {};
    match.run(100ms);
    EXPECT_EQ(on_screen.most, 0);
  }

  Match match;
  Player& player = match.join({.seed = static_cast<std::uint64_t>(GetParam())});
  rep::Id<net::Rocket> guess;
  rep::Id<net::Rocket> real;
  rep::Tick born = 0;
  Tally on_screen;
};

INSTANTIATE_TEST_SUITE_P(Seeds, PredictedSpawn, testing::Range(1, 4));

TEST_P(PredictedSpawn, FliesAtOnceAndGivesWayToTheHostsObject) {
  launch();
  match.run(120ms);
  EXPECT_GT(player.client.shown(guess)->at.x, kStride);
  match.run(2s);
  expect_one_rocket_on_the_hosts_path();
}

TEST_P(PredictedSpawn, HasItsTypeInALoopOverAllTypes) {
  launch();
  std::multiset<rep_type> types;
  rep_cursor cursor;
  rep_client_begin(player.client.handle(), REP_TIMELINE_SHOWN, 0, false, &cursor);
  while (rep_client_next(player.client.handle(), &cursor)) types.insert(cursor.type);
  EXPECT_EQ(types, (std::multiset{rep::Traits<net::Avatar>::type, rep::Traits<net::Rocket>::type}));
}

TEST_P(PredictedSpawn, OutlastsAnUnrelatedCorrection) {
  const std::uint64_t corrections = player.client.stats().corrections;
  match.world.edit(player.avatar)->at.y += 1;
  match.run(70ms);
  launch();
  match.run(150ms);
  EXPECT_GT(player.client.stats().corrections, corrections);
  // Replayed steps must not have moved the predicted rocket again.
  EXPECT_LT(player.client.predicted(guess)->at.x, 5.5 * kStride);
  match.run(2s);
  expect_one_rocket_on_the_hosts_path();
}

TEST_P(PredictedSpawn, IsRemovedOnceIfTheHostsObjectDiesUnconfirmed) {
  rep::Tick life = 0;
  match.scripts.emplace_back([&](rep::Step step) {
    if (step.tick == born + life) match.world.destroy(real);
  });
  for (life = 0; life < 5; ++life) {
    SCOPED_TRACE(life);
    launch();
    match.run(2s);
    expect_the_guess_removed_once_and_nothing_left();
  }
}

TEST_P(PredictedSpawn, IsRemovedOnceIfRefused) {
  match.on_launch = [](rep::Connection, rep::Ticket) { return rep::refuse(); };
  launch();
  match.run(1s);
  expect_the_guess_removed_once_and_nothing_left();
  EXPECT_EQ(player.rockets_vanished.at(0).cause, rep::VanishCause::Unmatched);
}

TEST_P(PredictedSpawn, IsNeverShownTwiceWhenRequestsAndAnswersAreLost) {
  match.scripts.emplace_back([&](rep::Step step) {
    if (step.tick == born + 20) match.world.destroy(real);
  });
  for (int shot = 0; shot < 40; ++shot) {
    launch<net::Toss>();
    match.run(3s);
    expect_the_guess_removed_once_and_nothing_left();
  }
  const auto matched = std::ranges::count(player.rockets_vanished, rep::VanishCause::Matched, &Player::Ending::cause);
  EXPECT_EQ(matched, match.host.stats().accepted);
  EXPECT_GT(matched, 25);
}

constexpr float kRadius = 0.3F;

// A path that goes to and fro at full speed, and turns on the spot every `leg` ticks.
std::function<double(double)> strafe(double leg) {
  return [leg](double tick) { return std::abs(std::fmod(tick, 2 * leg) - leg) * kStride; };
}

// Each figure is a percentage of the shots that reached the host.
struct Hits {
  double compensated = 0;
  double plain = 0;
};

// Shoots about ten times a second, at all phases of a tick, at where the target is shown.
template <class Target>
Hits shoot_at(const char* title, const std::function<double(double)>& path, const PlayerSetup& setup,
              rep::Time length) {
  Match match;
  const rep::Id<Target> target = match.spawn_on<Target>(path);
  Player& player = match.join(setup);
  int frame = 0;
  player.draw = [&] {
    const net::Position seen = player.client.shown(target)->at;
    if (++frame % 13 == 0) player.client.send(net::Shoot{.aim = seen});
  };
  Tally error;
  std::uint64_t compensated = 0;
  std::uint64_t plain = 0;
  match.on_shot = [&](const rep::From<net::Shoot>& shot) {
    const Target* then = match.world.rewind(shot, target);
    ASSERT_NE(then, nullptr);
    error.add(std::abs(then->at.x - shot->aim.x));
    compensated += std::abs(then->at.x - shot->aim.x) <= kRadius ? 1 : 0;
    plain += std::abs(match.world.find(target)->at.x - shot->aim.x) <= kRadius ? 1 : 0;
  };
  match.run(length);

  const Hits hits{percent(compensated, error.count), percent(plain, error.count)};
  fmt::print("{}: {:.2f}% of {} shots hit, {:.2f}% without lag compensation; mean error {:.1f} cm\n", title,
             hits.compensated, error.count, hits.plain, 100 * error.mean());
  EXPECT_GT(error.count, frame / 13.0 * 0.8);
  return hits;
}

double straight(double tick) { return tick * kStride; }

TEST(Rewind, FindsAnObjectExactlyWhileTheShooterWasShownIt) {
  Match match;
  const auto target = match.spawn_on<net::Runner>(straight);
  const auto other = match.spawn_on<net::Runner>([](double) { return -5; });
  Player& player = match.join({.link = kCleanLink});
  int frame = 0;
  player.draw = [&] {
    if (++frame % 7 == 0) player.client.send(net::Shoot{.aim = {player.client.shown(target) != nullptr ? 1.0F : 0.0F}});
  };
  match.scripts.emplace_back([&](rep::Step step) {
    if (step.tick % 40 == 0) match.world.hide(target);
    if (step.tick % 40 == 20) match.world.reset_visibility(target);
  });
  std::array<int, 2> shots{};
  int fair_shots_missed = 0;
  int blind_shots_hit = 0;
  match.on_shot = [&](const rep::From<net::Shoot>& shot) {
    const net::Runner* first = match.world.rewind(shot, other);
    const bool found = match.world.rewind(shot, target) != nullptr;
    EXPECT_EQ(first->at.x, -5);
    const bool seen = shot->aim.x != 0;
    ++shots[seen ? 1 : 0];
    fair_shots_missed += seen && !found ? 1 : 0;
    blind_shots_hit += !seen && found ? 1 : 0;
  };
  match.run(20s);
  EXPECT_GT(std::min(shots[0], shots[1]), 150);
  EXPECT_EQ(fair_shots_missed, 0);
  // The tick before it appears counts as seen.
  EXPECT_LE(blind_shots_hit, shots[0] / 10);
}

TEST(TenMinutes, ShotsAtARunningTargetHit) {
  const Hits hits = shoot_at<net::Runner>("Running target", straight, {}, 10min);
  EXPECT_GE(hits.compensated, 99);
  EXPECT_LT(hits.plain, 50);
}

TEST(TenMinutes, ShotsAtATargetThatTurnsEverySecondHit) {
  const Hits hits = shoot_at<net::Runner>("Strafing target", strafe(kTickRate), {.seed = 2}, 10min);
  EXPECT_GE(hits.compensated, 99);
  EXPECT_LT(hits.plain, 50);
}

TEST(Rewind, WorksInTheTablesEncoding) {
  EXPECT_GE(shoot_at<net::Runner>("Tables encoding", straight, {.encoding = rep::Encoding::Tables}, 1min).compensated,
            99);
}

TEST(Rewind, AllowsForTheLongerDelayOfALowRateObject) {
  EXPECT_GE(shoot_at<net::Blimp>("Five updates a second", straight, {.link = {.latency = 25ms}}, 1min).compensated, 99);
}

TEST(Rewind, HoldsAnOldClaimToTheLimit) {
  Match match({.max_rewind = 400ms});
  const auto target = match.spawn_on<net::Runner>(straight);
  Player& player = match.join({.link = kCleanLink});
  player.link.set_filter([](const rep::SimulatedPacket& packet) {
    return rep::PacketFate{.delay = packet.traffic == rep::Traffic::Messages ? 600ms : 0ms};
  });
  Tally ticks_back;
  match.on_shot = [&](const rep::From<net::Shoot>& shot) {
    ticks_back.add(match.last_tick() - match.world.rewind(shot, target)->at.x / kStride);
  };
  for (int shot = 0; shot < 10; ++shot) {
    player.client.send(net::Shoot{});
    match.run(1010ms);
  }
  EXPECT_EQ(ticks_back.count, 10);
  EXPECT_GT(ticks_back.least, 10.9);
  EXPECT_LT(ticks_back.most, 12.1);
}

TEST(Rewind, WithALimitOfZeroGivesTheLastTick) {
  Match match({.max_rewind = 0ms});
  const auto target = match.spawn_on<net::Runner>(straight);
  Player& player = match.join({.link = kCleanLink});
  Tally ticks_back;
  match.on_shot = [&](const rep::From<net::Shoot>& shot) {
    ticks_back.add(match.last_tick() - match.world.rewind(shot, target)->at.x / kStride);
  };
  player.client.send(net::Shoot{});
  match.run(1s);
  EXPECT_EQ(ticks_back.count, 1);
  EXPECT_NEAR(ticks_back.most, 1, 0.1) << "the step in progress has no state yet";
}

TEST(Rewind, NeverGivesAStateFromWhileTheObjectWasHidden) {
  Match match;
  const auto hidden = [](double tick) { return static_cast<int>(tick) % 40 < 20; };
  const auto target = match.spawn_on<net::Runner>([&](double tick) { return hidden(tick) ? 9 : 1; });
  match.scripts.emplace_back([&](rep::Step step) {
    hidden(static_cast<double>(step.tick)) ? match.world.hide(target) : match.world.reset_visibility(target);
  });
  Player& player = match.join({.link = kCleanLink});
  player.draw = [&] { player.client.send(net::Shoot{}); };
  Tally places;
  match.on_shot = [&](const rep::From<net::Shoot>& shot) {
    if (const net::Runner* then = match.world.rewind(shot, target)) places.add(then->at.x);
  };
  match.run(10s);
  EXPECT_GT(places.count, 100);
  EXPECT_NEAR(places.most, 1, 0.02);
}

TEST(Rewind, ReusesItsCopiesForTheNextMessage) {
  Match match;
  const auto target = match.spawn_on<net::Runner>(straight);
  Player& player = match.join({.link = kCleanLink});
  std::multiset<const void*> copies;
  match.on_shot = [&](const rep::From<net::Shoot>& shot) { copies.insert(match.world.rewind(shot, target)); };
  for (int shot = 0; shot < 20; ++shot) player.client.send(net::Shoot{});
  match.run(1s);
  ASSERT_EQ(copies.size(), 20U);
  EXPECT_EQ(copies.count(*copies.rbegin()), 20U);
  EXPECT_NE(*copies.begin(), nullptr);
}

TEST(Rewind, KeepsHiddenObjectsFromAMessageThatIsNoLongerOpen) {
  Match match;
  const auto target = match.world.spawn(net::Runner{});
  const rep::Pending<net::Shoot> answered{match.join().client.connection(), {99}};
  EXPECT_EQ(match.world.rewind(answered, target), match.world.find(target));
  match.world.hide(target);
  match.run(100ms);
  EXPECT_EQ(match.world.rewind(answered, target), nullptr);
  EXPECT_EQ(match.world.rewind(rep::Pending<net::Shoot>{{77}, {1}}, target), nullptr);
}

TEST(Rewind, OfAnyTypeGivesNothingForAnObjectWithoutAHistory) {
  Match match;
  const rep::AnyId named_by_a_client = match.world.spawn(net::Dial{});
  const rep::Connection sender = match.join().client.connection();
  EXPECT_EQ(rep_world_rewind(match.world.handle(), sender.id, 1, named_by_a_client.bits, 0), nullptr);
}

TEST(Rewind, FindsNothingThatTheShooterCouldNotHaveSeen) {
  Match match;
  const auto doomed = match.world.spawn(net::Runner{});
  Player& player = match.join({.link = kCleanLink});
  player.client.send(net::Shoot{});
  const auto newborn = match.world.spawn(net::Runner{});
  match.world.destroy(doomed);
  int shots = 0;
  match.on_shot = [&](const rep::From<net::Shoot>& shot) {
    ++shots;
    EXPECT_EQ(match.world.rewind(shot, newborn), nullptr);
    EXPECT_EQ(match.world.rewind(shot, doomed), nullptr);
  };
  match.run(1s);
  EXPECT_EQ(shots, 1);
}

}  // namespace
}  // namespace prediction
