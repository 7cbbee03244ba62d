// What must arrive whole or not at all: large objects and messages, atomic types and groups.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

constexpr std::size_t kNearlyAMebibyte = 1'040'000;
constexpr rep::LinkConditions kLossy{.latency = 50ms, .jitter = 20ms, .loss = 0.1};

class Whole : public Scenario {
 protected:
  // Runs until something large has arrived, checking that the budget holds and that a small object stays fresh.
  void carry(Peer& peer, const std::function<bool()>& arrived) {
    const auto small = world.spawn(Thing{.a = now()});
    const int began = now();
    while (!arrived()) {
      const std::uint64_t before = bytes_to(peer);
      tick([&] { world.edit(small)->a = now(); });
      ASSERT_LE(bytes_to(peer) - before, 1200U);
      ASSERT_GE(peer.holds(small) ? peer[small].a : began, now() - 12);
      ASSERT_LT(now() - began, 60 * kSecond);
    }
  }

  // Sets `a` to the tick in a changing few of a group, and checks that the client holds the group of one tick.
  void expect_in_step(int members, int stride) {
    Peer& a = join(kBadLink);
    std::vector<Id<Thing>> group(members);
    for (auto& id : group) id = world.spawn(Thing{}, {.group = 1});
    using State = std::map<Id<Thing>, int>;
    std::set<State> held{{}};
    std::set<State> shown;
    for (int i = 0; i < 15 * kSecond; ++i) {
      tick([&] {
        for (int member = i % stride; member < members; member += stride) world.edit(group[member])->a = now() * 7919;
        if (i % 10 == 9) world.destroy(std::exchange(group[i / 10 % members], world.spawn(Thing{}, {.group = 1})));
        State state;
        for (const auto [id, thing] : world.all<Thing>()) state[id] = thing.a;
        held.insert(state);
      });
      State state;
      for (const auto [id, thing] : a.client.latest<Thing>()) state[id] = thing.a;
      ASSERT_TRUE(held.contains(state)) << "in tick " << i;
      shown.insert(state);
    }
    EXPECT_GE(shown.size(), 5U);
  }
};

Level large_level(std::size_t bytes) {
  Level level;
  for (std::uint32_t i = 0; i < bytes / 4; ++i) level.cells.push_back(i * 2654435761U);
  return level;
}

WITH_EACH_ENCODING(Whole);

TEST_P(Whole, ALargeObjectArrivesWithoutHoldingUpOthers) {
  Peer& a = join(kLossy);
  const auto level = world.spawn(large_level(kNearlyAMebibyte));
  carry(a, [&] {
    world.edit(level)->cells.set(now(), 0);
    return a.holds(level);
  });
  EXPECT_EQ(a[level].cells.size(), kNearlyAMebibyte / 4);
}

TEST_P(Whole, ALargeEventArrivesInOrderWithoutHoldingUpObjects) {
  Peer& a = join(kLossy);
  const Bytes bytes = noise(kNearlyAMebibyte);
  ASSERT_TRUE(world.send(a.id(), News{.n = 0, .bytes = bytes}));
  ASSERT_TRUE(world.send(a.id(), News{.n = 1}));
  carry(a, [&] { return a.news.size() == 2; });
  ASSERT_EQ(numbers_of(a.news), first_numbers(2));
  EXPECT_TRUE(a.news[0].bytes == bytes);
}

TEST_P(Whole, ALargeCommandArrivesInOrderWithoutHoldingUpInputs) {
  Peer& a = join(kLossy);
  const auto avatar = spawn_avatar(a);
  a.steer = [&] { a.client.set_input(avatar, Move{.frame = now()}); };
  run(kSecond);
  const Bytes bytes = noise(kNearlyAMebibyte);
  game.on_order = [&](rep::From<Order> order) -> Verdict {
    EXPECT_TRUE(order->n != 0 || std::ranges::equal(order->bytes, bytes));
    return rep::accept;
  };
  a.client.send(Order{.n = 0, .bytes = bytes});
  const rep::Ticket last = a.client.send(Order{.n = 1});
  run_until([&] { return a.answers.contains(last); }, 60 * kSecond,
            [&] { EXPECT_GE(world.input(avatar).frame, now() - 12); });
  EXPECT_EQ(game.orders, first_numbers(2));
}

TEST_P(Whole, AMessageOverItsLimitIsNotSentAndTheConnectionLives) {
  Peer& a = join();
  const Bytes huge = noise((1U << 20U) + 1);
  const Bytes packet = noise(1200);
  EXPECT_FALSE(world.send(a.id(), News{.bytes = huge}));
  EXPECT_FALSE(world.send(a.id(), Spark{.bytes = noise(16 * 1024 + 256)}));
  const rep::Ticket order = a.client.send(Order{.bytes = huge});
  const rep::Ticket poke = a.client.send(Poke{.bytes = packet});
  run(3);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("News"), HasSubstr("Spark")));
  EXPECT_EQ(a.answers.at(order).status, rep::OutcomeStatus::Invalid);
  EXPECT_EQ(a.answers.at(poke).status, rep::OutcomeStatus::Invalid);
}

TEST_P(Whole, AnObjectOverTheLimitEndsTheConnectionAndIsNamed) {
  start({.max_size = 10'000});
  Peer& a = join();
  world.spawn(large_level(20'000));
  expect_ended(a, rep::Code::OverLimit, "Level");
}

TEST_P(Whole, ALargeObjectMayDieOnItsWay) {
  Peer& a = join(kLossy);
  const auto first = world.spawn(large_level(100'000));
  run(kSecond);
  world.destroy(first);
  const auto second = world.spawn(large_level(50'000));
  run_until([&] { return a.holds(second); });
  EXPECT_THAT(a.story[first], IsEmpty());
}

TEST_P(Whole, ManyLargeObjectsAllArrive) {
  Peer& a = join(kLossy);
  for (int i = 0; i < 40; ++i) world.spawn(large_level(3000));
  carry(a, [&] { return a.client.stats().objects == 41; });
}

TEST_P(Whole, AnAtomicObjectIsAlwaysTheStateOfOneTick) {
  Peer& a = join(kBadLink);
  const auto x = world.spawn(Ledger{});
  std::vector<Ledger> held(1);
  for (int i = 0; i < 15 * kSecond; ++i) {
    tick([&] {
      Ledger& ledger = *world.edit(x);
      (i % 3 == 0 ? ledger.a : ledger.b) = i;
      // Now and then a change that is larger than a packet.
      if (i % 100 == 50) ledger.pages.resize(ledger.pages.size() + 400, i);
      held.push_back(ledger);
    });
    ASSERT_TRUE(!a.holds(x) || std::ranges::find(held, a[x]) != held.end()) << "in tick " << i;
  }
  EXPECT_GT(a.story[x].size(), 100U);
}

TEST_P(Whole, AGroupChangesTogetherWithItsSpawnsAndRemovals) { expect_in_step(5, 3); }

TEST_P(Whole, AGroupLargerThanAPacketChangesTogether) {
  expect_in_step(GetParam() == rep::Encoding::Packed ? 400 : 60, 2);
}

TEST_P(Whole, AnUpdateInPartsIsCountedOnce) {
  Peer& a = join();
  const rep::HostStats before = host->stats();
  const auto level = world.spawn(large_level(5000));
  run_until([&] { return a.holds(level); });
  run(kSecond);
  EXPECT_EQ(host->stats().full_updates - before.full_updates, 1U);
  EXPECT_EQ(host->stats().delta_updates, before.delta_updates);

  world.edit(level)->cells.resize(10000);
  run_until([&] { return a[level].cells.size() == 10000; });
  run(kSecond);
  EXPECT_EQ(host->stats().full_updates - before.full_updates, 1U);
  EXPECT_EQ(host->stats().delta_updates - before.delta_updates, 1U);
}

TEST_P(Whole, AnObjectOfAPacketOrTwoDoesNotWaitForBulkyOnes) {
  Peer& a = join();
  std::vector<Id<Level>> bulky(4);
  for (auto& id : bulky) id = world.spawn(large_level(200'000));
  run(3);
  const auto modest = world.spawn(large_level(1500));
  run_until([&] { return a.holds(modest); }, kSecond);
  for (const auto id : bulky) world.destroy(id);
}

}  // namespace
}  // namespace scenario
