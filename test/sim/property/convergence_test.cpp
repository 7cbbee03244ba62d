// Random matches over bad links, checked against a model of who may see what. docs/testing.md lists the promises.
#include <algorithm>
#include <cstdint>
#include <string>

#include <gtest/gtest.h>

#include "sim/property/match.h"
#include "sim/property/seeds.h"

namespace {

using RandomMatch = testing::TestWithParam<std::uint64_t>;

TEST_P(RandomMatch, ConvergesAndLeaksNothing) {
  const std::string broken = property::play_match(GetParam());
  EXPECT_TRUE(broken.empty()) << "REPLICATE_FIRST_SEED=" << GetParam() << " REPLICATE_SEEDS=1: " << broken;
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomMatch, property::chosen_seeds(60), testing::PrintToStringParamName());

TEST(RandomMatches, ReachManyLanesCancellationsAndBundles) {
  property::Coverage most;
  // About one such match in fifty has a bundle of three packets, so it plays on until it meets one.
  for (std::uint64_t seed = 1; seed <= 200 || (most.longest_bundle < 3 && seed <= 2000); ++seed) {
    if (!property::has_large_objects(seed)) continue;
    property::Coverage coverage;
    EXPECT_EQ(property::play_match(seed, &coverage), "") << "seed " << seed;
    most = {std::max(most.highest_lane, coverage.highest_lane), most.cancellations + coverage.cancellations,
            std::max(most.longest_bundle, coverage.longest_bundle)};
  }
  EXPECT_GE(most.highest_lane, 10U);
  EXPECT_GE(most.cancellations, 10U);
  EXPECT_GE(most.longest_bundle, 3U);
}

// Matches that reach rare corners. A change to the game's random draws needs new seeds here.
INSTANTIATE_TEST_SUITE_P(Corner, RandomMatch,
                         testing::Values(6,          // A packet is lost, and the next full update is delivered.
                                         64,         // A reply in tables repeats one input many times.
                                         706, 1425,  // A removal is acknowledged while a transfer repeats it.
                                         698, 1672,  // A child enters while its parent's removal is in flight.
                                         428, 907,   // The same, for a new child in a group.
                                         549),       // A resting predicted object fills a tight budget.
                         testing::PrintToStringParamName());

}  // namespace
