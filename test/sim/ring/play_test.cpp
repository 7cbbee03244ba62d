// Lockstep play in a ring that nobody leaves.
#include <algorithm>

#include <gtest/gtest.h>

#include "sim/ring/match.h"
#include "support/random.h"

namespace ring_test {
namespace {

void expect_unbroken(Match& match) {
  match.play_to(match.options.ticks);
  for (const Machine& machine : match.machines) EXPECT_EQ(machine.stats.epoch + machine.stats.bad_packets, 0U);
  EXPECT_EQ(match.play_out(), match.everyone());
}

std::int64_t last_delay_ms(const Machine& machine) { return machine.delays.back() / 1ms; }

TEST(RingPlay, KeepsTheTickRateForAnyNumberOfPlayers) {
  for (const bool gatherer : {false, true}) {
    for (const std::uint32_t players : {1U, 2U, 3U, 4U, 8U}) {
      SCOPED_TRACE(players);
      Match match({.players = players, .gatherer = gatherer});
      expect_unbroken(match);
      const std::vector<TakenTurn>& turns = match.machines.back().turns;
      ASSERT_EQ(turns.size(), 150U);
      EXPECT_LT(std::abs((turns[149].at - turns[59].at - 3s) / 1ms), 250);
      EXPECT_LT((match.machines[0].ended_at - turns[149].at) / 1ms, 1000);
    }
  }
}

TEST(RingPlay, OutlastsLossDuplicatesAndReordering) {
  Match match({.players = 8, .link = {.latency = 10ms, .jitter = 60ms, .loss = 0.25, .duplicates = 0.2}, .ticks = 300});
  expect_unbroken(match);
  EXPECT_GT(match.machines[3].stats.resends, 0U);
}

TEST(RingPlay, NeedsNoAcks) {
  Match match({});
  match.filter = [](const Sent& sent) { return rep::PacketFate{.drop = sent.kind == Kind::Ack}; };
  expect_unbroken(match);
}

TEST(RingPlay, LearnsNotToResendOverSlowHops) {
  Match match({.players = 3, .link = {.latency = 60ms}, .ticks = 600});
  expect_unbroken(match);
  EXPECT_LT(match.machines[1].stats.resends, 20U);
}

TEST(RingPlay, SlowsDownWhenALapIsTooLong) {
  Match match({.players = 8, .link = {.latency = 120ms}});
  expect_unbroken(match);
  EXPECT_GT(match.machines[0].turns[149].at - match.machines[0].turns[0].at, 8s);
}

TEST(RingPlay, DitchesForAFastClockAndSmearsForASlowOne) {
  Match match({.players = 3, .ticks = 900});
  match.machines[1].clock_rate = 1.05;
  match.machines[2].clock_rate = 0.95;
  expect_unbroken(match);
  EXPECT_GT(match.machines[1].stats.ditched, 35U);
  EXPECT_GT(match.machines[2].stats.smeared, 35U);
  for (const Machine& machine : match.machines) EXPECT_LT(last_delay_ms(machine), 350);
}

TEST(RingPlay, OutlastsItsCounters) {
  Match match({.players = 3, .link = {}, .ticks = 67'000, .tick_rate = 1000, .frame = 1ms, .films = false});
  std::uint32_t hops = 0;
  match.filter = [&](const Sent& sent) {
    hops += sent.kind == Kind::Token ? 1 : 0;
    return rep::PacketFate();
  };
  expect_unbroken(match);
  EXPECT_GT(hops, 65'536U);
}

TEST(RingPlay, ReleasesShipmentsEvenly) {
  const auto longest_wait_ms = [](bool no_playout) {
    Match match({.link = {.latency = 40ms}, .ticks = 300, .frame = 2ms, .no_playout = no_playout});
    expect_unbroken(match);
    return match.longest_wait(match.everyone(), 4s) / 1ms;
  };
  EXPECT_LE(longest_wait_ms(false), 40);
  EXPECT_GE(longest_wait_ms(true), 160);
}

TEST(RingPlay, GivesItsDelayBackAfterASpike) {
  for (const Time spike : {400ms, 1400ms}) {
    Match match({.ticks = 540, .frame = 4ms});
    match.play(6s);
    const std::int64_t before = last_delay_ms(match.machines[2]);
    match.pause(1, spike);
    match.play(spike + 1s);
    EXPECT_GT(last_delay_ms(match.machines[2]), before + 200);
    expect_unbroken(match);
    for (const Machine& machine : match.machines) EXPECT_LT(last_delay_ms(machine), before + 70);
  }
}

TEST(RingPlay, WaitsForASlowGame) {
  Match match({.ticks = 300});
  match.machines[2].between_turns = 64ms;
  expect_unbroken(match);
  EXPECT_GT(match.machines[0].turns.back().at, 12s);
}

TEST(RingPlay, ReportsADesyncWithItsTick) {
  for (const rep::Tick tick : {1U, 77U, 150U}) {
    for (const Time outage : {0ms, 1300ms}) {
      Match match({.link = {.latency = 10ms, .loss = 0.1}});
      match.machines[2].desync_at = tick;
      const Time lost_until = outage + tick * 33ms + 500ms;
      match.filter = [&](const Sent& sent) {
        return rep::PacketFate{.drop = sent.kind == Kind::Evidence && outage != 0s && match.now() < lost_until};
      };
      expect_unbroken(match);
      using Found = std::map<Player, rep::Tick>;
      EXPECT_EQ(match.machines[0].desyncs, (Found{{2, tick}}));
      EXPECT_EQ(match.machines[2].desyncs, (Found{{0, tick}, {1, tick}, {3, tick}}));
    }
  }
}

TEST(RingPlay, IgnoresPacketsOfTheWrongLength) {
  Match match({});
  support::TestRandom random(1);
  match.filter = [&](const Sent& sent) {
    if (sent.kind < Kind::Token || !random.chance(0.2)) return rep::PacketFate();
    std::vector<std::uint8_t> bytes(sent.bytes.begin(), sent.bytes.end());
    bytes.resize(random.chance(0.5) ? random.below(bytes.size()) : bytes.size() + 1 + random.below(900), 0xff);
    return rep::PacketFate{.bytes = bytes};
  };
  EXPECT_EQ(match.play_out(), match.everyone());
  EXPECT_GT(match.machines[0].stats.bad_packets, 10U);
}

// A damaged packet may be a well-formed lie, so this test asks only that each player can still leave its ring.
TEST(RingPlay, EndsWhateverItIsSent) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    Match match({.seed = seed, .timeout = 500ms, .films = false});
    match.checked = false;
    support::TestRandom random(seed);
    match.play(1s);
    match.filter = [&](const Sent& sent) {
      if (!random.chance(sent.kind > Kind::Evidence ? 0.4 : 0.03)) return rep::PacketFate();
      std::vector<std::uint8_t> bytes(sent.bytes.begin(), sent.bytes.end());
      bytes[random.below(bytes.size())] ^= static_cast<std::uint8_t>(1U << random.below(8));
      return rep::PacketFate{.bytes = bytes};
    };
    match.kill(random.below(4));
    match.play(3s);
    match.filter = {};
    for (Player player = 0; player < 4; ++player) match.quit(player);
    match.play(8s);
    EXPECT_TRUE(std::ranges::none_of(match.machines, &Machine::running)) << seed;
  }
}

}  // namespace
}  // namespace ring_test
