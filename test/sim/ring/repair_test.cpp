// How a ring repairs itself when players die, pause or leave, and when links are cut.
#include <gtest/gtest.h>

#include "sim/ring/match.h"

namespace ring_test {
namespace {

// The longest that a repair may take: the timeout, two laps before the ring token is missed, and a few round trips.
constexpr std::int64_t kRepairMs = 2100;

// Plays the match out, and expects that every living player reaches its end.
void expect_only_the_dead_lost(Match& match, int deaths) {
  const Players survivors = match.play_out();
  EXPECT_EQ(std::popcount(match.dead()), deaths);
  EXPECT_EQ(survivors, match.everyone() & ~match.dead());
}

// Expects that these players played to the end, in one ring that had nobody else.
void expect_together(const Match& match, Players players) {
  for (Player player = 0; player < match.options.players; ++player) {
    if (!has(players, player)) continue;
    EXPECT_EQ(match.machines[player].stats.members, players);
    EXPECT_EQ(match.machines[player].turns.size(), match.options.ticks);
  }
}

TEST(RingRepair, OutlivesAnyPlayerDyingAtAnyPoint) {
  for (Player victim = 0; victim < 4; ++victim) {
    for (const KillTrigger& trigger : token_triggers(victim)) {
      SCOPED_TRACE(victim);
      Match match({.ticks = 90, .need_majority = true});
      match.play_to(30);
      match.set_trigger(trigger);
      expect_only_the_dead_lost(match, 1);
      EXPECT_LT(match.longest_wait(~match.dead()) / 1ms, kRepairMs);
      const Machine& survivor = match.machines[(victim + 1) % 4];
      EXPECT_EQ(survivor.stats.server, victim == 0 ? 3U : 0U);
      EXPECT_EQ(survivor.departures.at(victim).error.code(), rep::Code::TimedOut);
    }
  }
}

TEST(RingRepair, OutlivesTwoDeathsInOneRepair) {
  for (Player first = 0; first < 5; ++first) {
    for (Player second = 0; second < first; ++second) {
      Match match({.players = 5, .ticks = 90, .need_majority = true});
      match.play_to(30);
      match.kill(first);
      match.kill(second);
      expect_only_the_dead_lost(match, 2);
      EXPECT_LT(match.longest_wait(~match.dead()) / 1ms, kRepairMs + 100);
    }
  }
}

TEST(RingRepair, OutlivesOneServerAfterAnother) {
  Match match({.players = 8, .ticks = 300});
  for (Player deaths = 0; deaths < 7; ++deaths) {
    match.play_to(30 * (deaths + 1));
    match.kill(match.machines[1].stats.server);
  }
  match.play_out();
  expect_together(match, only(1));
}

TEST(RingRepair, OutlivesItsCoordinatorInEachPhase) {
  for (const Kind phase : {Kind::Prepare, Kind::Accept, Kind::Decision}) {
    for (std::uint32_t spared = 0; spared < 3; ++spared) {
      Match match({.players = 5, .ticks = 90, .need_majority = true});
      match.play_to(30);
      match.kill(2);
      match.set_trigger({{phase}, kAnyone, spared});
      expect_only_the_dead_lost(match, 2);
      EXPECT_LT(match.longest_wait(~match.dead(), match.last_fault()) / 1ms, 2 * kRepairMs);
    }
  }
}

TEST(RingRepair, SettlesBetweenTwoCoordinators) {
  Match match({.players = 5, .ticks = 90, .need_majority = true});
  match.play_to(30);
  match.kill(2);
  Players coordinators = 0;
  match.filter = [&](const Sent& sent) {
    if (sent.kind == Kind::Prepare) coordinators |= only(sent.from);
    return rep::PacketFate{.delay = sent.kind == Kind::Accept && sent.from == 0 ? 2300ms : 0ms};
  };
  expect_only_the_dead_lost(match, 1);
  EXPECT_GT(std::popcount(coordinators), 1);
}

TEST(RingRepair, LetsOnlyAMajorityPlayOnUnwarned) {
  for (const bool need_majority : {false, true}) {
    for (const std::uint32_t players : {2U, 4U, 5U}) {
      for (Players side = 1; side < only(players) - 1; side += 2) {
        SCOPED_TRACE(side);
        Match match({.players = players, .ticks = 90, .need_majority = need_majority});
        match.play_to(30);
        match.network.split(side);
        match.play(6s);
        match.network.heal();
        const Players majority = 2 * std::popcount(side) >= static_cast<int>(players) ? side : match.everyone() & ~side;
        const Players minority = match.everyone() & ~majority;
        EXPECT_EQ(match.play_out(), majority);
        EXPECT_EQ(match.forked(), need_majority ? 0 : minority);
        if (!need_majority) expect_together(match, minority);
      }
    }
  }
}

TEST(RingRepair, GoesRoundALinkThatIsCutOneWay) {
  for (Player from = 0; from < 4; ++from) {
    for (Player to = 0; to < 4; ++to) {
      Match match({.ticks = 90});
      match.play_to(30);
      match.network.cut(only(from), only(to));
      expect_only_the_dead_lost(match, 0);
      EXPECT_LT(match.longest_wait(kAnyone) / 1ms, kRepairMs);
    }
  }
}

TEST(RingRepair, CutsOutOneWhoOnlySendsOrOnlyReceives) {
  for (Player victim = 0; victim < 4; ++victim) {
    for (const bool deaf : {false, true}) {
      Match match({.ticks = 90, .need_majority = true});
      match.play_to(30);
      match.network.cut(deaf ? kAnyone : only(victim), deaf ? only(victim) : kAnyone);
      EXPECT_EQ(match.play_out(), match.everyone() & ~only(victim));
      EXPECT_EQ(match.machines[victim].end->code(), deaf ? rep::Code::TimedOut : rep::Code::Kicked);
      EXPECT_LT(match.longest_wait(~only(victim)) / 1ms, kRepairMs);
    }
  }
}

TEST(RingRepair, WaitsOutAPauseUnderTheTimeoutOnly) {
  for (Player victim = 0; victim < 4; ++victim) {
    for (const Time pause : {1450ms, 2000ms, 20'000ms}) {
      Match match({.ticks = pause > 2s ? 750U : 90U});
      match.play_to(30);
      match.pause(victim, pause);
      const bool brief = pause < match.options.timeout;
      EXPECT_EQ(match.play_out(), match.everyone() & ~(brief ? 0 : only(victim)));
      EXPECT_EQ(match.machines[victim].end->code(), brief ? rep::Code::Ok : rep::Code::Kicked);
    }
  }
}

TEST(RingRepair, LosesNobodyElseToOneWhoWakesDuringTheRepair) {
  for (Time pause = 1500ms; pause < 1900ms; pause += 16ms) {
    Match match({.players = 3, .ticks = 60});
    match.play_to(30);
    match.pause(1, pause);
    const Time linked_at = match.now() + pause + 200ms;
    match.filter = [&](const Sent& sent) {
      return rep::PacketFate{.drop = sent.from == 1 && sent.to == 2 && match.now() < linked_at};
    };
    EXPECT_EQ(match.play_out() & 0b101U, 0b101U) << pause / 1ms;
  }
}

TEST(RingRepair, KeepsOutAProgramThatIsStartedAgain) {
  for (const Player victim : {0U, 2U}) {
    Match match({});
    match.play_to(30);
    match.kill(victim);
    match.play(300ms);
    EXPECT_EQ(match.restart(victim).code(), victim == 0 ? rep::Code::TimedOut : rep::Code::Refused);
    expect_only_the_dead_lost(match, 1);
  }
}

TEST(RingRepair, OutlivesADeathAtTheStartOrTheEnd) {
  for (Player victim = 0; victim < 4; ++victim) {
    for (const rep::Tick tick : {0U, 55U, 58U, 60U}) {
      SCOPED_TRACE(tick);
      Match match({.ticks = 60, .need_majority = true, .no_playout = true});
      while (!match.machines[3].started) match.step();
      match.play_to(tick);
      match.kill(victim);
      expect_only_the_dead_lost(match, 1);
    }
  }
}

TEST(RingRepair, LetsAnyPlayersQuitWithoutAStall) {
  for (Players quitters = 1; quitters < 16; ++quitters) {
    SCOPED_TRACE(quitters);
    Match match({.need_majority = true});
    match.play_to(30);
    const Time asked = match.now();
    for (Player player = 0; player < 4; ++player) {
      if (has(quitters, player)) match.quit(player);
    }
    const Players stayers = match.play_out();
    EXPECT_EQ(stayers, match.everyone() & ~quitters);
    EXPECT_LT(match.longest_wait(stayers) / 1ms, 400);
    for (const Machine& machine : match.machines) {
      EXPECT_FALSE(*machine.end) << machine.end->message();
      EXPECT_TRUE(!machine.quit || machine.ended_at - asked < 2s);
      for (const auto& [player, notice] : machine.departures) EXPECT_EQ(notice.error.code(), rep::Code::Left);
    }
  }
}

TEST(RingRepair, LosesAGameThatStopsTakingTurns) {
  for (const Player victim : {0U, 2U}) {
    Match match({.ticks = 240});
    match.play_to(30);
    match.machines[victim].idle_until = 1h;
    EXPECT_EQ(match.play_out(), match.everyone() & ~only(victim));
    EXPECT_EQ(match.machines[victim].end->code(), rep::Code::OverLimit);
  }
}

// One player gets a last turn that never reaches the others, who then play that tick without the player.
TEST(RingRepair, DoesNotCallAResultGoodThatTheOthersNeverSaw) {
  for (const bool need_majority : {false, true}) {
    Match match({.ticks = 60, .need_majority = need_majority, .no_playout = true});
    match.filter = [muted = false](const Sent& sent) mutable {
      // From bit 57, a token says how many ticks its lap completes.
      muted = muted || (sent.from == 3 && sent.kind == Kind::Token && sent.bytes[7] >> 1U >= 60);
      return rep::PacketFate{.drop = muted && sent.from == 3};
    };
    EXPECT_EQ(match.play_out(), 0b0111U);
    EXPECT_EQ(match.machines[3].turns.size(), 60U);
  }
}

}  // namespace
}  // namespace ring_test
