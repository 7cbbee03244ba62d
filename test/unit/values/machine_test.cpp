// The functions that use a processor's special instructions agree with portable code.
#include "base/machine.h"

#include <array>
#include <random>

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace replicate::impl
