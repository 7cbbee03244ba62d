// The functions that use a processor's special instructions agree with portable code.
#include "base/machine.h"

#include <array>
#include <random>
#include <tuple>

#include <gtest/gtest.h>

#include "base/lanes.h"

namespace replicate::impl {
namespace {

TEST(Machine, ItsInstructionsAgreeWithThePlainWay) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::array<std::uint32_t, 4> a{};
    std::array<std::uint32_t, 4> b{};
    for (std::size_t i = 0; i < a.size(); ++i) {
      a[i] = static_cast<std::uint32_t>(random()) >> 1U;
      b[i] = a[i] ^ ((1U << random() % 32) >> 1U);
    }
    ASSERT_EQ(differing_bytes(a.data(), b.data()), portable::differing_bytes(a.data(), b.data()));
    ASSERT_EQ(numbers_above(a.data(), b[round % 4]), portable::numbers_above(a.data(), b[round % 4]));
  }
}

// A host and a client on different processors must predict the very same numbers.
TEST(Machine, ItsLanesAgreeWithThePlainWay) {
  std::mt19937 random(1);
  // Many of these lie just at or below a power of two, where a width changes.
  const auto any_number = [&]() -> std::uint32_t {
    const auto magnitude = static_cast<std::uint32_t>(random() % 2 == 0 ? random() >> random() % 32
                                                                        : (1U << random() % 32) - random() % 3);
    return random() % 2 == 0 ? magnitude : 0 - magnitude;
  };
  const auto compute = []<class Narrow, class Wide>(const FourWords& a, const FourWords& b, const FourWords& gains,
                                                    std::uint32_t factor, FourBytes skipped) {
    Wide sums;
    sums.add_products(Narrow(a), Narrow(gains), factor);
    sums.add_products(Narrow(a) - Narrow(b), Narrow(gains), factor / 3);
    return std::tuple(Narrow(a).widths(skipped), ((sums.bits_from(18) + Narrow(b)) & Narrow(a)).words());
  };
  for (int round = 0; round < 100000; ++round) {
    FourWords a{};
    FourWords b{};
    FourWords gains{};
    FourBytes skipped{};
    for (std::size_t i = 0; i < a.size(); ++i) {
      a[i] = any_number();
      b[i] = any_number();
      gains[i] = static_cast<std::uint32_t>(random() % 5);
      skipped[i] = static_cast<std::uint8_t>(random() % 32);
    }
    const std::uint32_t factor = any_number() / 4;
    ASSERT_EQ((compute.operator()<Lanes, WideLanes>(a, b, gains, factor, skipped)),
              (compute.operator()<portable::Lanes, portable::WideLanes>(a, b, gains, factor, skipped)));
  }
}

}  // namespace
}  // namespace replicate::impl
