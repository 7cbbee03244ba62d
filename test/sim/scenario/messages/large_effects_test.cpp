// At wire level 2, an effect that is larger than a packet arrives whole or not at all.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

constexpr std::size_t kLargest = 16 * std::size_t{1024};

class LargeEffects : public Scenario {
 protected:
  void send(int n, std::size_t size) { EXPECT_TRUE(world.send(rep::everyone, Spark{.n = n, .bytes = noise(size, n)})); }

  static void expect_intact(const Peer& peer, std::size_t size) {
    for (const auto& [n, bytes] : peer.spark_bytes) EXPECT_TRUE(bytes == noise(size, n)) << n;
    EXPECT_EQ(peer.spark_bytes.size(), peer.sparks.size());
  }
};

WITH_EACH_ENCODING(LargeEffects);

TEST_P(LargeEffects, TheLargestArrivesWithinTheDefaultBudgetBesideState) {
  Peer& a = join_at(2, {.latency = 25ms});
  spawn_things(1000);
  run(3 * kSecond);
  send(1, kLargest);
  std::uint64_t before = bytes_to(a);
  run_until([&] { return !a.sparks.empty(); }, 2 * kSecond,
            [&] {
              for (const auto [id, thing] : world.edit_all<Thing>()) thing.b = now() * now();
              const std::uint64_t total = bytes_to(a);
              EXPECT_LE(total - std::exchange(before, total), 1200U);
            });
  expect_intact(a, kLargest);
  EXPECT_EQ(host->stats().dropped_effects, 0U);
}

TEST_P(LargeEffects, EverySizeUpToTheLargestArrives) {
  Peer& a = join_at(2);
  for (std::size_t size = 1100; size < 1220; ++size) {
    send(static_cast<int>(size), size);
    run(3);
  }
  run(kSecond);
  EXPECT_EQ(a.sparks.size(), 120U);
  for (const auto& [n, bytes] : a.spark_bytes) EXPECT_TRUE(bytes == noise(n, n)) << n;
}

TEST_P(LargeEffects, OneArrivesWholeOrNotAtAllOnABadLink) {
  start({.budget = 20'000, .fixed_budget = true});
  Peer& a = join_at(2, {.latency = 50ms, .jitter = 100ms, .loss = 0.1, .duplicates = 0.3});
  for (int n = 1; n <= 200; ++n) tick([&] { send(n, 5000); });
  run(kSecond);
  // Each is five packets.
  EXPECT_NEAR(static_cast<double>(a.sparks.size()), 200 * std::pow(0.9, 5), 35);
  expect_intact(a, 5000);
}

TEST_P(LargeEffects, SmallOnesDoNotWaitForIt) {
  Peer& a = join_at(2);
  send(1, kLargest);
  run(2);
  send(2, 0);
  run(2 * kSecond);
  EXPECT_THAT(a.sparks, ElementsAre(2, 1));
}

TEST_P(LargeEffects, ThoseThatCannotBeBegunInASecondAreDroppedAndCounted) {
  Peer& a = join_at(2);
  for (int n = 1; n <= 10; ++n) send(n, kLargest);
  run(5 * kSecond);
  EXPECT_THAT(a.sparks.size(), testing::AnyOf(2U, 3U));
  EXPECT_EQ(host->stats().dropped_effects, 10 - a.sparks.size());
  expect_intact(a, kLargest);
}

TEST_P(LargeEffects, ATinyBudgetIsSavedUp) {
  start({.budget = 64});
  Peer& a = join_at(2);
  send(1, 2000);
  run_until([&] { return !a.sparks.empty(); });
  expect_intact(a, 2000);
}

TEST_P(LargeEffects, AClientAtLevel1GoesWithoutAndIsCounted) {
  Peer& old = join_at(1);
  Peer& a = join_at(2);
  send(1, 2000);
  send(2, 2000);
  run(kSecond);
  EXPECT_THAT(a.sparks, ElementsAre(1, 2));
  EXPECT_THAT(old.sparks, IsEmpty());
  EXPECT_EQ(host->stats().dropped_effects, 2U);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("wire level 1")));
}

}  // namespace
}  // namespace scenario
