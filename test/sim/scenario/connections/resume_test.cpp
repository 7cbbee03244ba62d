// A connection outlives its link.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

constexpr rep::LinkConditions kCut{.loss = 1};

class Resume : public Scenario {
 protected:
  Resume() { start({.grace = 20s}); }

  // Sends an event and a command in each tick, some of them larger than a packet.
  void converse(Peer& peer, int ticks) {
    for (int i = 0; i < ticks; ++i, ++said) {
      const Bytes padding = noise(said % 17 == 0 ? 3000 : 0);
      peer.client.send(Order{.n = said, .bytes = padding});
      tick([&] { world.send(peer.id(), News{.n = said, .bytes = padding}); });
    }
  }

  void expect_all_heard_once(Peer& peer) {
    run_until(
        [&] { return std::ssize(peer.news) >= said && peer.client.stats().accepted >= static_cast<unsigned>(said); },
        60 * kSecond);
    run(kSecond);
    EXPECT_EQ(numbers_of(peer.news), first_numbers(said));
    EXPECT_EQ(game.orders, first_numbers(said));
  }

  // Has the client resume, and returns the packet with which it did.
  Bytes overhear_resume(Peer& peer) {
    peer.link.set(kCut);
    run_until([&] { return peer.client.interrupted(); });
    Bytes first;
    peer.link.set_filter([&](const rep::SimulatedPacket& packet) {
      if (first.empty() && packet.direction == Direction::ToHost)
        first.assign(packet.bytes.begin(), packet.bytes.end());
      return rep::PacketFate{};
    });
    peer.link.set({});
    run_until([&] { return !peer.client.interrupted(); });
    peer.link.set_filter({});
    return first;
  }

  Peer& connect_with(const Bytes& greeting) {
    Peer& stranger = add();
    stranger.link.set_filter([greeting](const rep::SimulatedPacket& packet) {
      return packet.direction == Direction::ToHost ? rep::PacketFate{.bytes = greeting} : rep::PacketFate{};
    });
    connect(stranger);
    return stranger;
  }

  int said = 0;
};

TEST_P(Resume, KeepsItsIdAndObjectsAndMakesItsWorldCurrent) {
  Peer& a = join({.latency = 50ms});
  const rep::Connection id = a.id();
  const auto avatar = spawn_avatar(a);
  const auto things = spawn_things(3);
  converse(a, kSecond);

  a.link.set(kCut);
  converse(a, 15 * kSecond);
  EXPECT_TRUE(a.client.interrupted() && a.client.ready() && a.holds(things[1]));
  EXPECT_TRUE(world.stats(id)->away);
  world.edit(things[0])->a = 9;
  world.destroy(things[1]);
  const auto newcomer = world.spawn(Thing{});

  a.link.set({.latency = 50ms});
  expect_all_heard_once(a);
  EXPECT_EQ(a.client.connection(), id);
  EXPECT_TRUE(a.client.owns(avatar) && a.holds(newcomer) && !a.holds(things[1]));
  EXPECT_THAT(a.story[things[0]], ElementsAre("appeared 0", "changed 0>9"));
  EXPECT_EQ(a.interruptions, "interrupted resumed ");
  EXPECT_EQ(game.absences[id], "away returned ");
  EXPECT_THAT(game.left, IsEmpty());
  EXPECT_EQ(host->stats().resumed, 1U);
  EXPECT_EQ(host->stats().joined, 1U);
}

// This happens when a client's address changes, and the host has not yet noticed anything.
TEST_P(Resume, TakesOverFromALinkThatTheHostThinksAlive) {
  Peer& a = join();
  a.link.set(kCut);
  converse(a, 4 * kSecond);
  EXPECT_FALSE(world.stats(a.id())->away);
  a.link.set({});
  expect_all_heard_once(a);
  EXPECT_EQ(game.absences[a.id()], "away returned ");
  EXPECT_EQ(host->stats().connections, 1U);
}

TEST_P(Resume, LosesAndRepeatsNothingWhicheverWayIsCutAndWhenever) {
  Peer& a = join(kBadLink);
  for (int round = 0; round < 24; ++round) {
    if (round % 3 != 0) a.link.set(Direction::ToHost, kCut);
    if (round % 3 != 1) a.link.set(Direction::ToClient, kCut);
    converse(a, (round % 3 == 2 ? 4 : 11) * kSecond + round);
    a.link.set(kBadLink);
    // Often the next cut falls within the resume itself.
    if (round % 4 != 3) run_until([&] { return !world.stats(a.id())->away && !a.client.interrupted(); }, 20 * kSecond);
    if (round % 4 == 3) run_until([&] { return !world.stats(a.id())->away; }, 20 * kSecond);
    converse(a, round % 4 == 3 ? 0 : 3 * round);
  }
  expect_all_heard_once(a);
  EXPECT_GE(host->stats().resumed, 20U);
}

TEST_P(Resume, IsGivenUpByBothSidesAfterTheGracePeriod) {
  Peer& a = join();
  const rep::Connection id = a.id();
  const auto avatar = spawn_avatar(a);
  a.link.set(kCut);
  const rep::Ticket order = a.client.send(Order{});
  run(29 * kSecond);
  EXPECT_TRUE(world.alive(avatar));
  expect_ended(a, rep::Code::TimedOut, "for 30 s");
  run(kSecond);
  EXPECT_FALSE(world.alive(avatar));
  EXPECT_THAT(game.left[id].message(), HasSubstr("did not return in 20 s"));
  EXPECT_EQ(a.answers[order].status, rep::OutcomeStatus::Unknown);
}

TEST_P(Resume, IsNotOfferedWithoutAGracePeriod) {
  start({});
  Peer& a = join();
  a.link.set(kCut);
  expect_ended(a, rep::Code::TimedOut, "for 10 s");
  EXPECT_EQ(a.interruptions, "");
}

TEST_P(Resume, IsNotTriedAfterLeavingOrAKick) {
  Peer& a = join();
  Peer& b = join();
  a.client.disconnect();
  world.kick(b.id(), "enough");
  expect_ended(a, rep::Code::Left, "left");
  expect_ended(b, rep::Code::Kicked, "enough");
  run(3);
  EXPECT_EQ(game.left.size(), 2U);
  EXPECT_THAT(game.absences, IsEmpty());
}

TEST_P(Resume, FailsForAConnectionThatWasKickedMeanwhile) {
  Peer& a = join();
  a.link.set(kCut);
  run(11 * kSecond);
  world.kick(a.id(), "idle");
  a.link.set({});
  expect_ended(a, rep::Code::Refused, "no such connection");
}

TEST_P(Resume, NeedsNoFreePlaceAndKeepsItsOwn) {
  start({.max_connections = 1, .grace = 20s});
  Peer& a = join();
  a.link.set(kCut);
  run(11 * kSecond);
  Peer& b = add();
  connect(b);
  expect_ended(b, rep::Code::Full, "full");
  a.link.set({});
  run_until([&] { return !a.client.interrupted(); });
  EXPECT_TRUE(a.client.ready());
}

TEST_P(Resume, WorksWhileTheHostRefusesNewClients) {
  Peer& a = join();
  host->refuse_joins("closing soon");
  Peer& late = add();
  connect(late);
  expect_ended(late, rep::Code::HostClosed, "closing soon");
  overhear_resume(a);
  EXPECT_EQ(a.client.stats().resumed, 1U);
  host->allow_joins();
  EXPECT_TRUE(join().client.ready());
}

TEST_P(Resume, IsRefusedToAWrongSecretAndToAReplay) {
  Peer& a = join();
  const Bytes overheard = overhear_resume(a);
  expect_ended(connect_with(overheard), rep::Code::Interrupted, "a later attempt");
  // The secret is the packet's last 32 bytes.
  for (const std::size_t from_end : {1, 32}) {
    Bytes guess = overheard;
    guess[guess.size() - from_end] ^= 1U;
    expect_ended(connect_with(guess), rep::Code::Refused, "no such connection");
  }
  EXPECT_EQ(host->stats().resumed, 1U);
  converse(a, kSecond);
  expect_all_heard_once(a);
  EXPECT_EQ(game.absences[a.id()], "away returned ");
}

TEST_P(Resume, WorksAfterAGapOfMoreTicksThanAPacketCanCount) {
  start({.tick_rate = 1000, .grace = 60s});
  Peer& a = join();
  const auto thing = world.spawn(Thing{});
  a.link.set(kCut);
  run(40 * kSecond);
  world.edit(thing)->a = 4;
  a.link.set({});
  run_until([&] { return a.holds(thing) && a[thing].a == 4; });
  EXPECT_NEAR(static_cast<double>(a.client.tick()), static_cast<double>(world.tick()), 300);
}

TEST_P(Resume, ReceiptsKeepTheHostsCopiesFew) {
  start({.budget = 10'000, .fixed_budget = true, .grace = 20s, .limits = {.queued_bytes = 20'000}});
  Peer& a = join();
  converse(a, 30 * kSecond);
  expect_all_heard_once(a);
  EXPECT_EQ(host->stats().dropped, 0U);
}

WITH_EACH_ENCODING(Resume);

}  // namespace
}  // namespace scenario
