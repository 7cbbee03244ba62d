// An input that has an optional field, and padding in its struct, in a live match and in its film.
#include <cmath>
#include <filesystem>
#include <random>

#include <gmock/gmock.h>
#include <replicate/ring.h>

#include "aim.net.h"

namespace aiming {
namespace {

namespace rep = replicate;
using net::Aim;

constexpr std::chrono::milliseconds kFrame{10};
constexpr rep::Tick kLastTick = 30;

// What a game learns from the turns of one player.
struct Inputs {
  void add(const rep::Turn<Aim>& turn) {
    const Aim& aim = turn.inputs[0];
    zooms.push_back(aim.zoom ? std::optional(*aim.zoom) : std::nullopt);
    const auto* steady = reinterpret_cast<const std::uint8_t*>(&aim.steady);
    padding.insert(padding.end(), steady + 1, reinterpret_cast<const std::uint8_t*>(&aim.range));
  }

  std::vector<std::optional<float>> zooms;
  std::vector<std::uint8_t> padding;
};

struct OptionalInput : testing::Test {
  OptionalInput() {
    rep::Ring<Aim> ring(net::schema());
    ring.local("alone");
    EXPECT_FALSE(ring.record(path));
    ring.meet(0, std::vector<std::string>{"alone"}, {});
    for (int frame = 0; frame < 1000 && ring.state() != rep::RingState::Ended; ++frame) {
      ring.receive(frame * kFrame);
      for (const rep::Turn<Aim> turn : ring.turns()) {
        live.add(turn);
        ring.set_input(turn.tick % 2 == 0 ? Aim{.zoom = 2.5F} : Aim{});
        if (turn.tick == kLastTick) ring.finish();
      }
      ring.flush();
    }

    rep::Ring<Aim> player(net::schema());
    EXPECT_FALSE(player.play_film(path));
    player.set_speed(INFINITY);
    player.receive(kFrame);
    for (const rep::Turn<Aim> turn : player.turns()) replayed.add(turn);
  }
  ~OptionalInput() override { std::filesystem::remove(path); }

  const std::string path = testing::TempDir() + std::to_string(std::random_device()()) + ".film";
  Inputs live;
  Inputs replayed;
};

TEST_F(OptionalInput, IsReplayedWithAndWithoutItsValue) {
  EXPECT_THAT(live.zooms, testing::SizeIs(kLastTick));
  EXPECT_THAT(live.zooms, testing::Contains(2.5F));
  EXPECT_THAT(live.zooms, testing::Contains(std::nullopt));
  EXPECT_EQ(replayed.zooms, live.zooms);
}

// A game that hashes the bytes of its inputs would otherwise differ from one machine to the next.
TEST_F(OptionalInput, HasZerosInThePaddingOfItsStruct) {
  const std::vector<std::uint8_t> zeros(kLastTick * 7);
  EXPECT_EQ(live.padding, zeros);
  EXPECT_EQ(replayed.padding, zeros);
}

}  // namespace
}  // namespace aiming
