// What is sent when not everything fits, and what a quiet world costs.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Budget : public Scenario {
 protected:
  // A budget with room for about twenty updates a tick.
  static std::uint32_t tight() { return GetParam() == rep::Encoding::Packed ? 100 : 2400; }

  // A value that no predictor foresees, so that every update has about the same size at every wire level.
  int jump() const {
    const auto tick = static_cast<std::uint32_t>(now());
    return static_cast<int>(tick * tick * tick * 0x9e3779b1U >> 12U);
  }
  void stir() {
    for (const auto [id, thing] : world.edit_all<Thing>()) thing.a = jump();
    for (const auto [id, missile] : world.edit_all<Missile>()) missile.a = jump();
    for (const auto [id, score] : world.edit_all<Score>()) score.a = now();
  }
  // Changes every object in every tick. The clients' records of notices then cover only those ticks.
  void change_everything(int ticks) {
    settle();
    for (Peer& peer : peers) peer.story.clear();
    run(ticks, [&] { stir(); });
  }
  static double updates(Peer& peer, rep::AnyId id) { return static_cast<double>(peer.story[id].size()); }
};

WITH_EACH_ENCODING(Budget);

TEST_P(Budget, IsNeverPassedWhateverIsWaiting) {
  const std::uint32_t least = GetParam() == rep::Encoding::Packed ? 192 : 256;
  for (const std::uint32_t budget : {least, least + 45, 700U, 1200U, 1201U, 5000U}) {
    peers.clear();
    start({.budget = budget});
    Peer& a = join({.latency = 50ms, .loss = 0.1});
    spawn_things(200);
    world.edit(world.spawn(Level{}))->cells.resize(1000, 7);
    const Bytes bytes = noise(3000);
    world.send(rep::everyone, News{.bytes = bytes});
    for (int i = 0; i < 5 * kSecond; ++i) {
      const std::uint64_t before = bytes_to(a);
      tick([&] {
        stir();
        world.send(rep::nearby, Spark{});
      });
      ASSERT_LE(bytes_to(a) - before, budget) << "in tick " << i;
    }
    settle();
    run_until([&] { return a.news.size() == 1; }, 60 * kSecond);
  }
}

TEST_P(Budget, OneTooSmallForAMessageIsSavedUpAndKeptOnAverage) {
  start({.budget = 32});
  Peer& a = join_as(rep::Encoding::Packed);
  spawn_things(20);
  const Bytes bytes = noise(1000);
  world.send(rep::everyone, News{.bytes = bytes});
  const std::uint64_t before = bytes_to(a);
  const int ticks = run_until([&] { return a.news.size() == 1; }, 10 * kSecond, [&] { stir(); });
  EXPECT_LE(bytes_to(a) - before, 32U * ticks);
}

TEST_P(Budget, AnswersToRequestsDoNotStarveALargeEvent) {
  for (const std::uint32_t budget : {256U, 400U, 520U}) {
    peers.clear();
    start({.budget = budget});
    Peer& a = join();
    a.steer = [&] { a.client.send(Poke{}); };
    spawn_things(300);
    run(kSecond);
    const Bytes bytes = noise(3000);
    world.send(rep::everyone, News{.bytes = bytes});
    run_until([&] { return a.news.size() == 1; }, 5 * kSecond, [&] { stir(); });
  }
}

TEST_P(Budget, NearObjectsAreFresherAndNoneStarves) {
  start({.budget = tight()});
  Peer& a = join();
  const auto crowd = spawn_things(300);
  const auto near = world.spawn(Thing{.at = {1, 0, 0}});
  const auto far = world.spawn(Thing{.at = {99, 0, 0}});
  const auto lowly = world.spawn(Thing{.at = {99, 0, 0}});
  world.set_priority(lowly, 0.2F);
  change_everything(20 * kSecond);
  EXPECT_LT(updates(a, near), 10 * kSecond);
  EXPECT_GT(updates(a, near), 3 * updates(a, far));
  EXPECT_GE(updates(a, lowly), 1);
  for (const auto id : crowd) EXPECT_GT(updates(a, id), updates(a, far));
}

TEST_P(Budget, AClientsOwnObjectsGoFirstButLeaveHalfForTheRest) {
  start({.budget = tight()});
  Peer& modest = join_unsmoothed();
  Peer& greedy = join_unsmoothed();
  const auto things = spawn_things(300);
  const auto own = world.spawn(Thing{.at = {99, 0, 0}}, {.owner = modest.id()});
  for (int i = 0; i < 100; ++i) world.set_owner(things[i], greedy.id());
  change_everything(10 * kSecond);
  EXPECT_EQ(updates(modest, own), 10 * kSecond);
  double owned = 0;
  double others = 0;
  for (int i = 0; i < 300; ++i) (i < 100 ? owned : others) += updates(greedy, things[i]);
  EXPECT_NEAR(owned / (owned + others), 0.55, 0.15);
}

TEST_P(Budget, PrioritiesOfTypeObjectAndClientMultiply) {
  start({.budget = tight()});
  Peer& a = join();
  Peer& b = join();
  spawn_things(600);
  const Vec3 at{50, 0, 0};
  const auto plain = world.spawn(Thing{.at = at});
  const auto by_type = world.spawn(Missile{.at = at});
  const auto by_object = world.spawn(Thing{.at = at});
  const auto by_both = world.spawn(Thing{.at = at});
  world.set_priority(by_object, 4);
  world.set_priority(by_both, 2);
  world.set_priority(by_both, a.id(), 3);
  // The plain object is sent only about once in three seconds, so a shorter run would count too few of its updates.
  change_everything(60 * kSecond);
  EXPECT_NEAR(updates(a, by_type) / updates(a, plain), 4, 1);
  EXPECT_NEAR(updates(a, by_object) / updates(a, plain), 4, 1);
  EXPECT_NEAR(updates(a, by_both) / updates(a, plain), 6, 1.5);
  EXPECT_NEAR(updates(b, by_both) / updates(b, plain), 2, 0.5);
}

TEST_P(Budget, OneClientsBudgetCanDifferFromTheOthers) {
  start({.budget = 30'000, .fixed_budget = true});
  Peer& slow = join_unsmoothed();
  Peer& fast = join_unsmoothed();
  world.set_budget(slow.id(), tight());
  const auto things = spawn_things(200);
  change_everything(3 * kSecond);
  EXPECT_EQ(updates(fast, things[49]), 3 * kSecond);
  EXPECT_LT(updates(slow, things[49]), kSecond);
}

TEST_P(Budget, ATypesMaximumRateIsKept) {
  Peer& a = join();
  const auto score = world.spawn(Score{});
  change_everything(10 * kSecond);
  EXPECT_NEAR(updates(a, score), 50, 1);
}

TEST_P(Budget, ALowerSendRateSendsFewerPacketsAndLosesNothing) {
  start({.send_rate = 10});
  Peer& a = join_unsmoothed();
  const auto x = world.spawn(Thing{});
  change_everything(9 * kSecond);
  EXPECT_EQ(updates(a, x), 90);
  int n = 0;
  run(kSecond, [&] {
    world.send(rep::everyone, News{.n = n});
    world.send(rep::everyone, Spark{.n = n++});
  });
  run(5);
  EXPECT_EQ(numbers_of(a.news), first_numbers(kSecond));
  EXPECT_EQ(a.sparks, first_numbers(kSecond));
}

TEST_P(Budget, ObjectsAtRestCostNothingAndARestingConnectionUnderTwoKilobytesASecond) {
  Peer& crowded = join();
  Peer& alone = join();
  look(alone.id(), kFarAway);
  spawn_things(500);
  settle();
  run(kSecond);
  const auto cost = [](const Peer& peer) {
    const rep::LinkStats down = peer.link.stats(Direction::ToClient);
    const rep::LinkStats up = peer.link.stats(Direction::ToHost);
    return static_cast<double>(down.bytes + up.bytes + 38 * (down.packets + up.packets));
  };
  const double crowded_before = cost(crowded);
  const double alone_before = cost(alone);
  const rep::HostStats before = host->stats();
  run(10 * kSecond, [&] {
    for (const auto [id, thing] : world.edit_all<Thing>()) thing.a = 0;
  });
  EXPECT_EQ(host->stats().delta_updates + host->stats().full_updates, before.delta_updates + before.full_updates);
  EXPECT_NEAR(cost(crowded) - crowded_before, cost(alone) - alone_before, 200);
  EXPECT_LT(cost(crowded) - crowded_before, 10 * 2000);
}

TEST_P(Budget, TheOrderOfAStepsEditsDoesNotChangeTheirCost) {
  const auto bytes_with_rare_edits_from = [&](std::size_t first) {
    peers.clear();
    start({.budget = 60'000, .fixed_budget = true});
    const Peer& peer = join();
    std::vector<Id<Thing>> all(400);
    for (auto& id : all) id = world.spawn(Thing{});
    settle();
    const auto edit = [&] {
      for (std::size_t i = 0; i < all.size(); ++i) {
        Thing& thing = *world.edit(all[i]);
        ++(i >= first && i < first + 100 ? thing.b : thing.a);
      }
    };
    // At level 2 the host first has to learn its codes.
    run(wire_level() == 1 ? 0 : 3 * kSecond, edit);
    const std::uint64_t before = bytes_to(peer);
    run(10, edit);
    return static_cast<double>(bytes_to(peer) - before);
  };
  const double at_the_start = bytes_with_rare_edits_from(0);
  EXPECT_NEAR(bytes_with_rare_edits_from(300), at_the_start, 0.02 * at_the_start);
}

TEST_P(Budget, TheHostDoesNotAllocateForAnUpdate) {
  for (const std::uint32_t budget : {30'000U, tight()}) {
    peers.clear();
    start({.budget = budget});
    join({.latency = 50ms, .loss = 0.1});
    join();
    spawn_things(200);
    change_everything(10 * kSecond);
    const std::uint64_t before = host->stats().delta_updates;
    std::size_t allocating_ticks = 0;
    std::size_t allocations = 0;
    for (int i = 0; i < 10 * kSecond; ++i) {
      host_allocations = 0;
      tick([&] { stir(); });
      allocating_ticks += host_allocations != 0 ? 1 : 0;
      allocations += host_allocations;
    }
    EXPECT_GT(host->stats().delta_updates - before, 5000U);
    // A queue may still grow now and then. So may the host fit a new codebook, which takes many allocations in one
    // tick.
    const bool learns = GetParam() == rep::Encoding::Packed && wire_level() != 1;
    EXPECT_LT(learns ? allocating_ticks : allocations, 10U) << "with a budget of " << budget;
  }
}

TEST_P(Budget, AnswersToAFloodOfRequestsStayWithinIt) {
  Peer& a = join();
  for (int i = 0; i < 10; ++i) {
    for (int n = 0; n < 100; ++n) a.client.send(Poke{.n = n});
    const std::uint64_t before = bytes_to(a);
    tick();
    ASSERT_LE(bytes_to(a) - before, 1200U);
  }
  run_until([&] { return a.client.stats().accepted == 1000; });
}

}  // namespace
}  // namespace scenario
