// What piles up in an outage or a stall all arrives, and gets no honest client dropped.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Backlog : public Scenario {
 protected:
  // Measures what arrives with a token bucket that makes no allowance for outages, as release 1.0 does.
  void watch_bucket() {
    const auto count = [this] {
      level_ = std::max(0.0, level_ - 1000.0 * (frames() - level_at_) / kSecond) + 1;
      level_at_ = frames();
      highest_level = std::max(highest_level, level_);
      return rep::accept;
    };
    game.on_order = [count](rep::From<Order>) -> Verdict { return count(); };
    game.on_poke = [count](rep::From<Poke>) -> Verdict { return count(); };
  }

  void play(Peer& peer, int ticks, int orders_a_tick, int pokes_a_tick = 0) {
    for (int i = 0; i < ticks; ++i) {
      for (int k = 0; k < orders_a_tick; ++k) peer.client.send(Order{.n = sent++});
      for (int k = 0; k < pokes_a_tick; ++k) peer.client.send(Poke{});
      tick();
    }
  }

  static void cut(Peer& peer, Direction direction) {
    peer.link.set_filter([direction](const rep::SimulatedPacket& packet) {
      return rep::PacketFate{.drop = packet.direction == direction};
    });
  }

  void expect_all_orders() {
    run_until([&] { return std::ssize(game.orders) >= sent; }, 60 * kSecond);
    EXPECT_TRUE(game.orders == first_numbers(sent));
    EXPECT_THAT(warnings, IsEmpty());
  }

  int sent = 0;
  double highest_level = 0;

 private:
  double level_ = 0;
  int level_at_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Scenario, Backlog, testing::Values(rep::Encoding::Packed), name_of);

TEST_P(Backlog, IsPacedAfterAnOutageInEitherDirection) {
  watch_bucket();
  Peer& a = join({.latency = 25ms});
  for (const Direction direction : {Direction::ToHost, Direction::ToClient}) {
    cut(a, direction);
    play(a, 8 * kSecond, 25);
    a.stop_dropping();
    play(a, 2 * kSecond, 25);
    expect_all_orders();
  }
  EXPECT_LE(highest_level, 4000);
}

TEST_P(Backlog, IsPacedAfterAResume) {
  start({.grace = 120s});
  watch_bucket();
  Peer& a = join({.latency = 25ms});
  a.link.set({.loss = 1});
  play(a, 70 * kSecond, 3);
  a.link.set({.latency = 25ms});
  expect_all_orders();
  EXPECT_EQ(a.interruptions, "interrupted resumed ");
  EXPECT_LE(highest_level, 4000);
}

TEST_P(Backlog, OfCommandsAndRequestsIsPacedAfterTheHostsStall) {
  watch_bucket();
  Peer& a = join({.latency = 25ms});
  host_stalled = true;
  play(a, 8 * kSecond, 10, 20);
  host_stalled = false;
  play(a, 3 * kSecond, 10, 20);
  expect_all_orders();
  EXPECT_LE(highest_level, 4000);
}

TEST_P(Backlog, ThatAGameMakesUpAfterItsOwnStallIsPaced) {
  watch_bucket();
  Peer& a = join();
  a.stalled = true;
  run(7 * kSecond);
  a.stalled = false;
  tick();
  play(a, 1, 6000);
  expect_all_orders();
  EXPECT_LE(highest_level, 4000);
}

TEST_P(Backlog, DoesNotOutrunAGameThatDefersItsAnswers) {
  start({.grace = 60s});
  std::size_t most_open = 0;
  Peer& a = join();
  game.on_order = [&](rep::From<Order>) -> Verdict {
    most_open = std::max(most_open, game.orders.size() - host->stats().refused);
    return rep::defer;
  };
  a.link.set({.loss = 1});
  play(a, 20 * kSecond, 10);
  a.link.set({});
  expect_all_orders();
  EXPECT_LE(most_open, 4000U);
}

TEST_P(Backlog, AGameAboveTheDefaultRateIsNotSlowed) {
  start({.budget = 20'000, .fixed_budget = true, .limits = {.message_rate = 10'000}});
  Peer& a = join();
  play(a, 2 * kSecond, 200);
  run(2);
  EXPECT_EQ(std::ssize(game.orders), sent);
}

// The next tests set limits so low that the client's own pacing does not keep it under them.
TEST_P(Backlog, AHostAllowsForEachKindOfAbsence) {
  start({.grace = 60s, .limits = {.message_rate = 100, .packet_rate = 200, .open_messages = 50}});
  Peer& a = join({.latency = 25ms});
  for (const int seconds : {6, 40}) {
    a.link.set({.loss = 1});
    play(a, seconds * kSecond, 3);
    a.link.set({.latency = 25ms});
    play(a, 10 * kSecond, 3);
  }
  host_stalled = true;
  play(a, 9 * kSecond, 2, 1);
  host_stalled = false;
  play(a, 5 * kSecond, 3);
  expect_all_orders();
}

TEST_P(Backlog, ThatTheHostHoldsComesBeforeItsSenderLeaves) {
  start({.limits = {.open_messages = 10}});
  Peer& a = join();
  std::size_t orders_at_leaving = 0;
  game.on_left = [&](rep::Connection) { orders_at_leaving = game.orders.size(); };
  host_stalled = true;
  play(a, 3 * kSecond, 1);
  a.client.disconnect();
  a.may_be_out = true;
  tick();
  host_stalled = false;
  run(3);
  EXPECT_EQ(orders_at_leaving, 3U * kSecond);
}

TEST_P(Backlog, AnAbsenceExcusesNoMoreThanItsLength) {
  start({.limits = {.message_rate = 100}});
  Peer& a = join();
  a.stalled = true;
  run(5 * kSecond);
  a.stalled = false;
  play(a, 1, 1000);
  expect_ended(a, rep::Code::OverLimit, "more than 100 messages a second");
}

TEST_P(Backlog, AnAbsenceExcusesNoLaterFlood) {
  start({.limits = {.message_rate = 100}});
  Peer& a = join();
  a.stalled = true;
  run(5 * kSecond);
  a.stalled = false;
  run(10 * kSecond);
  play(a, 1, 450);
  expect_ended(a, rep::Code::OverLimit, "more than 100 messages a second");
}

TEST_P(Backlog, AClientThatLeavesInAnOutageResumesToDeliverIt) {
  start({.grace = 60s});
  watch_bucket();
  Peer& a = join({.latency = 25ms});
  a.link.set({.loss = 1});
  play(a, 20 * kSecond, 10);
  a.client.disconnect();
  a.may_be_out = true;
  run(2 * kSecond);
  a.link.set({.latency = 25ms, .loss = 0.1});
  run_until([&] { return a.client.closed(); }, 30 * kSecond);
  expect_all_orders();
  run(2);
  EXPECT_EQ(game.left[a.id()].code(), rep::Code::Left);
  EXPECT_LE(highest_level, 4000);
}

TEST_P(Backlog, TakesAsLongAsANarrowLinkNeedsAtLeaving) {
  Peer& a = join({.bandwidth = 7000});
  a.client.send(Order{.n = sent++, .bytes = noise(100'000)});
  a.client.disconnect();
  a.may_be_out = true;
  EXPECT_GT(run_until([&] { return a.client.closed(); }, 60 * kSecond), 10 * kSecond);
  expect_all_orders();
}

TEST_P(Backlog, ALargeCommandArrivesThoughTheClientNeverRunsAgain) {
  Peer& a = add();
  a.client.connect(host->local());
  run(kSecond);
  a.client.send(Order{.n = sent++, .bytes = noise(500'000)});
  a.client.disconnect();
  a.stalled = a.may_be_out = true;
  expect_all_orders();
  EXPECT_EQ(game.left[a.id()].code(), rep::Code::Left);
}

}  // namespace
}  // namespace scenario
