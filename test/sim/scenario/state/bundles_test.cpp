// A group that fills several packets goes out in every tick, and a client only ever holds one tick's whole state of it.
#include <random>

#include <replicate/inspect.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Bundles : public Scenario {
 protected:
  Bundles() {
    usual_level = 2;
    start({.budget = 12'000, .fixed_budget = true});
  }

  // Adds a group whose changes take about so many packets in each tick.
  void add_group(int packets, std::uint32_t number = 1) {
    const int members = packets * (GetParam() == rep::Encoding::Packed ? 100 : 10);
    for (int i = 0; i < members; ++i) groups_[number].push_back(world.spawn(Thing{}, {.group = number}));
  }
  // Gives every member the tick in `a`, and values that no encoding can predict.
  void stir() {
    for (const auto& [number, members] : groups_) {
      for (const Id<Thing> id : members) {
        Thing& thing = *world.edit(id);
        thing.a = now();
        thing.b = static_cast<int>(random_());
        thing.at = {static_cast<float>(random_() % 5000) / 100, static_cast<float>(random_() % 5000) / 100,
                    static_cast<float>(random_() % 5000) / 100};
      }
    }
  }
  // Returns the tick of which the client holds the group, and fails the test if it holds a mix.
  int tick_held(const Peer& peer, std::uint32_t number = 1) {
    std::set<int> ticks;
    for (const Id<Thing> id : groups_[number]) ticks.insert(peer.holds(id) ? peer[id].a : -1);
    EXPECT_EQ(ticks.size(), 1U);
    return *ticks.begin();
  }
  // Stirs for so long, and returns the share of the frames in which the client got a newer state of the group.
  double share_updated(const Peer& peer, int ticks = 10 * kSecond, std::uint32_t number = 1) {
    int updates = 0;
    for (int i = 0, last = tick_held(peer, number); i < ticks && !HasFailure(); ++i) {
      tick([&] { stir(); });
      const int held = tick_held(peer, number);
      EXPECT_GE(held, last);
      updates += std::exchange(last, held) != held ? 1 : 0;
    }
    return static_cast<double>(updates) / ticks;
  }
  // Gives each state packet for the client a fate, by its tick and by how many went before it in that tick.
  void filter(Peer& peer, const std::function<rep::PacketFate(int tick, int index)>& fate) {
    peer.link.set_filter([this, fate, last = 0, index = 0](const rep::SimulatedPacket& packet) mutable {
      if (packet.direction != Direction::ToClient || packet.traffic != Traffic::State) return rep::PacketFate{};
      index = std::exchange(last, frames()) == frames() ? index + 1 : 0;
      return fate(frames(), index);
    });
  }

 private:
  std::map<std::uint32_t, std::vector<Id<Thing>>> groups_;
  std::mt19937 random_{3};
};

WITH_EACH_ENCODING(Bundles);

TEST_P(Bundles, AGroupOfSeveralPacketsArrivesInEveryTick) {
  Peer& a = join({.latency = 75ms});
  add_group(4);
  share_updated(a, kSecond);
  const std::uint64_t before = bytes_to(a);
  EXPECT_EQ(share_updated(a, kSecond), 1);
  EXPECT_GT(bytes_to(a) - before, 2U * 1200 * kSecond);
}

TEST_P(Bundles, AClientAtLevelOneGetsItOnceARoundTrip) {
  Peer& a = add({.latency = 75ms}, {.wire_level = 1});
  connect(a);
  add_group(4);
  EXPECT_NEAR(share_updated(a), 0.14, 0.04);
}

TEST_P(Bundles, AJoinersRateSoonMakesRoomForIt) {
  start({.budget = 12'000});
  add_group(5);
  Peer& a = add({.latency = 50ms});
  connect(a);
  share_updated(a, 3 * kSecond);
  EXPECT_GT(share_updated(a, 2 * kSecond), 0.9);
}

TEST_P(Bundles, LossCostsOnlyTheTicksThatItHits) {
  Peer& a = join({.latency = 60ms, .jitter = 10ms, .loss = 0.05, .duplicates = 0.1});
  add_group(4);
  EXPECT_GT(share_updated(a), 0.65);
}

TEST_P(Bundles, OneIsStillAppliedWhenTheNextHasBegunToArrive) {
  Peer& a = join();
  add_group(3);
  share_updated(a, kSecond);
  filter(a, [](int /*tick*/, int index) { return rep::PacketFate{.delay = index == 0 ? 2 * kTick : 0ms}; });
  EXPECT_GT(share_updated(a), 0.6);
}

TEST_P(Bundles, OneThatIsOvertakenIsNeverApplied) {
  Peer& a = join();
  add_group(3);
  share_updated(a, kSecond);
  filter(a,
         [](int tick, int index) { return rep::PacketFate{.delay = tick % 2 == 0 && index == 1 ? 3 * kTick : 0ms}; });
  EXPECT_NEAR(share_updated(a), 0.5, 0.02);
}

TEST_P(Bundles, TheyStayWholeOnABadLinkWhoseRepliesComeAndGo) {
  Peer& a = join(kBadLink);
  add_group(2);
  add_group(3, 2);
  for (int round = 0; round < 6; ++round) {
    a.link.set(Direction::ToHost, {.loss = 1});
    share_updated(a, 10 * round, 1 + round % 2);
    a.link.set(kBadLink);
    EXPECT_GT(share_updated(a, 4 * kSecond, 1 + round % 2), 0);
  }
}

TEST_P(Bundles, OtherObjectsDoNotShareTheirFate) {
  Peer& a = join();
  add_group(3);
  const auto other = world.spawn(Thing{});
  share_updated(a, kSecond);
  filter(a, [](int /*tick*/, int index) { return rep::PacketFate{.drop = index == 0}; });
  for (int i = 1; i <= 5; ++i) {
    world.edit(other)->a = i;
    EXPECT_EQ(share_updated(a, 1), 0);
    EXPECT_EQ(a[other].a, i);
  }
}

TEST_P(Bundles, AGroupWhoseBundlesAllFailGoesAsATransferUntilTheyArriveAgain) {
  Peer& a = join({.latency = 30ms});
  add_group(6);
  filter(a, [](int /*tick*/, int index) { return rep::PacketFate{.drop = index == 1}; });
  EXPECT_GT(share_updated(a), 0.06);
  a.stop_dropping();
  share_updated(a, 3 * kSecond);
  EXPECT_EQ(share_updated(a, kSecond), 1);
}

TEST_P(Bundles, OneChangeArrivesThoughMostPacketsAreLost) {
  Peer& a = join({.latency = 30ms, .loss = 0.5});
  add_group(8);
  tick([&] { stir(); });
  run_until([&] { return tick_held(a) > 0; }, 5 * kSecond);
}

TEST_P(Bundles, AGroupThatExceedsASendGoesAsATransfer) {
  start({.budget = 3000, .fixed_budget = true});
  Peer& a = join({.latency = 30ms});
  add_group(6);
  EXPECT_GT(share_updated(a), 0.1);
}

TEST_P(Bundles, OneThatNeedsMostOfTheBudgetTakesTurnsWithOtherObjects) {
  start({.budget = 6000, .fixed_budget = true});
  Peer& a = join();
  add_group(3);
  add_group(10, 0);
  EXPECT_GT(share_updated(a), 0.15);
}

TEST_P(Bundles, TheirCostsAddUp) {
  rep::Inspector(world).set_metering(true);
  Peer& a = join({.loss = 0.1});
  add_group(3);
  share_updated(a, kSecond);
  std::uint64_t all = 0;
  std::uint64_t of_things = 0;
  for (const rep::CostItem& item : rep::Inspector(world).costs()) {
    all += item.inbound ? 0 : item.bits;
    of_things += item.type == rep::Traits<Thing>::type ? item.bits : 0;
  }
  EXPECT_EQ(all, 8 * host->stats().bytes_out);
  EXPECT_GT(of_things, all * 8 / 10);
}

}  // namespace
}  // namespace scenario
