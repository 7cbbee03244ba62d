// The rule that a client shows of each object what the host had at one moment, and that things happen in the host's
// order. Each seed is a random match of a host and two players, whose every frame, notice and message is checked.
#include <gtest/gtest.h>

#include "sim/property/one_moment/match.h"
#include "sim/property/seeds.h"

namespace one_moment {
namespace {

class OneMoment : public testing::TestWithParam<std::uint64_t> {};

TEST_P(OneMoment, EveryFrameAndHandlerAgreesWithTheHost) { EXPECT_EQ(play_match(GetParam()).failure, ""); }

INSTANTIATE_TEST_SUITE_P(Seeds, OneMoment, property::chosen_seeds(40), testing::PrintToStringParamName());

// The checks make allowances, and this shows that those leave enough to check.
TEST(OneMomentChecks, EachAppliesOften) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) tally = play_match(seed, {.tally = tally}).tally;
  EXPECT_GT(tally.exact, tally.drawn * 95 / 100);
  EXPECT_GT(tally.in_step, 20 * tally.closing);
  for (const std::uint64_t count : {tally.attached, tally.in_step, tally.rewinds}) EXPECT_GT(count, 2000U);
  for (const std::uint64_t count : {tally.switches, tally.events, tally.removals, tally.shots}) EXPECT_GT(count, 50U);
}

// Wire level 1 does not carry what the rule needs.
TEST(OneMomentChecks, FailAtWireLevel1) { EXPECT_NE(play_match(1, {.wire_level = 1}).failure, ""); }

}  // namespace
}  // namespace one_moment
