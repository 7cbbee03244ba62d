// Hosts and clients that do not keep the usual pace: other rates, and stalls.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "match.h"

namespace prediction {
namespace {

struct Rates {
  std::uint32_t tick;
  std::uint32_t send;
  int frame;
};

TEST(Rates, FewTicksAreSmearedOrCorrectedAtAnyOfThem) {
  for (const Rates rates : {Rates{10, 10, 60}, Rates{30, 10, 60}, Rates{30, 30, 15}, Rates{60, 60, 60},
                            Rates{60, 20, 30}, Rates{128, 128, 60}, Rates{128, 64, 144}}) {
    Match match({.tick_rate = rates.tick, .send_rate = rates.send});
    Player& player = match.join({.frame_rate = rates.frame});
    EXPECT_EQ(player.client.tick_rate(), rates.tick);
    player.pad = [&player](rep::Id<net::Avatar>) { return fidget(player.steps); };
    match.run(10s);
    const std::uint64_t smeared_before = match.stats(player).inputs_smeared;
    const std::uint64_t corrected_before = player.client.stats().corrections;
    Tally held;
    match.scripts.emplace_back([&](rep::Step) { held.add(match.stats(player).inputs_waiting); });
    match.run(2min);

    const double smeared = percent(match.stats(player).inputs_smeared - smeared_before, held.count);
    const double corrected = percent(player.client.stats().corrections - corrected_before, held.count);
    const double wait = 1000 * held.mean() / rates.tick;
    fmt::print("{} ticks, {} sends and {} frames a second: {:.2f}% smeared, {:.2f}% corrected, inputs wait {:.0f} ms\n",
               rates.tick, rates.send, rates.frame, smeared, corrected, wait);
    EXPECT_LT(smeared, 1);
    EXPECT_LT(corrected, 1);
    EXPECT_LT(wait, std::max(120.0, 3000.0 / rates.tick));
  }
}

// The parameter is the stall's length in milliseconds.
class Stall : public testing::TestWithParam<int> {
 protected:
  Stall() { match.run(10s); }

  void expect_even_motion() {
    Tally speed;
    Tally lead;
    std::optional<float> last;
    player.draw = [&] {
      const float x = player.client.shown(runner)->at.x;
      if (last) speed.add((x - *last) * 144);
      lead.add(x - player.client.latest(runner)->at.x);
      last = x;
    };
    match.run(2s);
    player.draw = {};
    EXPECT_GT(speed.least, kSpeed * 0.8);
    EXPECT_LT(speed.most, kSpeed * 1.2);
    EXPECT_LE(lead.most, 0);
  }

  rep::Time length = std::chrono::milliseconds(GetParam());
  Match match{{.timeout = 1min}};
  rep::Id<net::Runner> runner = match.spawn_on<net::Runner>([](double tick) { return tick * kStride; });
  Player& player = match.join({.link = kCleanLink});
};

INSTANTIATE_TEST_SUITE_P(Lengths, Stall, testing::Values(400, 2000, 8000));

// The host drops the ticks that it missed, so its clock stays behind for good.
TEST_P(Stall, OfTheHostIsSoonForgotten) {
  match.stall(length);
  match.run(length + 3s);
  expect_even_motion();
}

TEST_P(Stall, OfAProcessThatIsHostAndClientIsSoonForgotten) {
  match.stall(length);
  player.stall(length);
  match.run(length + 3s);
  expect_even_motion();
}

// Packets that waited for the game to read them were not late.
TEST_P(Stall, OfTheClientIsNotTakenForJitter) {
  const auto age = [&] { return (match.ticks() - player.client.shown_time()) * millis(kTick); };
  const double usual = age();
  Tally after;
  player.draw = [&] { after.add(age()); };
  player.stall(length);
  match.run(length + 5s);
  EXPECT_LT(after.most, usual + 2 * millis(kTick));
  expect_even_motion();
}

}  // namespace
}  // namespace prediction
