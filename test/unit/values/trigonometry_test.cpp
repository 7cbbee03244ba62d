// The library's own trigonometry is as accurate as the C library's, and gives the same bits everywhere.
#include "base/trigonometry.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include <gtest/gtest.h>

#include "base/finite.h"
#include "base/mix.h"

namespace replicate::impl {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

TEST(Trigonometry, AgreesWithTheCLibrary) {
  for (int i = -500; i <= 500; ++i) {
    const double turns = i / 1000.0;
    const CosineAndSine point = cosine_and_sine(turns);
    EXPECT_NEAR(point.cosine, std::cos(turns * kTurn), 1e-15) << turns;
    EXPECT_NEAR(point.sine, std::sin(turns * kTurn), 1e-15) << turns;
    const double x = i % 37 - 0.5;
    const double y = i % 23 + 0.25;
    EXPECT_NEAR(turns_towards(x, y), std::atan2(y, x) / kTurn, 1e-15) << x << ", " << y;
  }
}

TEST(Trigonometry, IsExactAtQuarterTurnsHoweverMany) {
  EXPECT_EQ(cosine_and_sine(0).cosine, 1);
  EXPECT_EQ(cosine_and_sine(1e9 + 0.25).sine, 1);
  EXPECT_EQ(cosine_and_sine(1e9 + 0.25).cosine, 0);
  EXPECT_EQ(cosine_and_sine(-2.5).cosine, -1);
  EXPECT_EQ(cosine_and_sine(1e300).cosine, 1);
  EXPECT_EQ(turns_towards(0, 0), 0);
  EXPECT_EQ(turns_towards(0, -3), -0.25);
  EXPECT_EQ(turns_towards(-3, 0), 0.5);
}

TEST(Trigonometry, GivesNaNForAnAngleThatIsNotFinite) {
  EXPECT_TRUE(is_nan(cosine_and_sine(std::numeric_limits<double>::infinity()).sine));
  EXPECT_TRUE(is_nan(cosine_and_sine(std::numeric_limits<double>::quiet_NaN()).cosine));
}

TEST(Trigonometry, GivesTheSameBitsOnEveryPlatform) {
  std::uint64_t hash = 0;
  for (int i = -2000; i <= 2000; ++i) {
    const CosineAndSine point = cosine_and_sine(i / 777.0);
    for (const double result : {point.cosine, point.sine, turns_towards(point.cosine, point.sine)}) {
      hash = mix(hash + std::bit_cast<std::uint64_t>(result));
    }
  }
  EXPECT_EQ(hash, 4952194684877823171U);
}

}  // namespace
}  // namespace replicate::impl
