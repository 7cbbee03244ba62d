// Many objects that are each larger than a packet: how fast they flow, and what bounds them.
#include <replicate/inspect.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

constexpr std::uint32_t kLargestBudget = 38'400;

class Transfers : public Scenario {
 protected:
  // A level whose full update takes about this many bytes.
  Id<Level> spawn_level(std::uint32_t bytes) {
    Level level;
    for (std::uint32_t i = 0; i < bytes / 4; ++i) level.cells.push_back(++cells_ * 2654435761U);
    return world.spawn(level);
  }
  std::vector<Id<Level>> spawn_levels(int count, std::uint32_t bytes) {
    std::vector<Id<Level>> levels(count);
    for (Id<Level>& id : levels) id = spawn_level(bytes);
    return levels;
  }

  // Loads so many levels through a fixed budget. Returns the share of that budget which was used, not counting the
  // last round trips, in which only repairs are left to send.
  double share_used(int count, std::uint32_t bytes, std::uint32_t budget, const rep::LinkConditions& link) {
    peers.clear();
    start({.budget = budget, .fixed_budget = true});
    Peer& a = join(link);
    spawn_levels(count, bytes);
    const std::uint64_t before = bytes_to(a);
    const int ticks = static_cast<int>(count * bytes / budget);
    run(ticks);
    const double share = static_cast<double>(bytes_to(a) - before) / ticks / budget;
    run_until([&] { return static_cast<int>(a.client.stats().objects) == count; }, ticks / 2 + 3 * kSecond);
    return share;
  }

  // A State envelope with one Part, which has one byte unless `total` is 0.
  Bytes part(std::uint16_t sequence, std::uint32_t lane, std::uint32_t total) const {
    const auto low = [](std::uint64_t value) { return static_cast<std::uint16_t>(value); };
    const std::uint16_t lanes = low(lane);
    // clang-format off
    const std::vector<std::uint16_t> flatbuffer{
        12, 0,
        8, 12, 8, 4,  8, 0, 28, 0, 8, 0,                                                       // An Envelope,
        18, 12, 4, 6, 0, 0, 0, 0, 8, 0,  20, 0, low(world.tick() + sequence), low(world.tick() + 99), 4, 0,  // a State,
        1, 0, 20, 0,                                                                           // and one Part.
        16, 16, 4, 0, 8, 0, 12, 5,
        16, 0, lanes, 0, low(total), low(total >> 16U), 4, 0,
        low(total != 0 ? 1 : 0), 0, 0, 0};
    // clang-format on
    const auto* first = reinterpret_cast<const std::uint8_t*>(flatbuffer.data());
    return {first, first + 2 * flatbuffer.size()};
  }

 private:
  std::uint32_t cells_ = 0;
};

WITH_EACH_ENCODING(Transfers);

TEST_P(Transfers, FillTheBudgetWhateverTheirSizeAndTheRoundTrip) {
  usual_level = 2;
  EXPECT_GT(share_used(100, 1500, 1200, {.latency = 75ms}), 0.9);
  EXPECT_GT(share_used(1000, 1500, kLargestBudget, {.latency = 250ms}), 0.9);
  EXPECT_GT(share_used(150, 8192, kLargestBudget, {.latency = 75ms, .jitter = 10ms, .loss = 0.1}), 0.9);
  EXPECT_GT(share_used(30, 60'000, kLargestBudget, {.latency = 150ms}), 0.9);
}

TEST_P(Transfers, AJoinerLoadsThreeMegabytesInAFewSeconds) {
  usual_level = 2;
  start({.budget = kLargestBudget});
  spawn_levels(2000, 1500);
  Peer& a = add({.latency = 75ms});
  connect(a);
  run_until([&] { return a.client.ready(); }, 6 * kSecond);
}

TEST_P(Transfers, AClientAtLevelOneHasFourAtATime) {
  start({.budget = kLargestBudget, .fixed_budget = true});
  Peer& a = add({.latency = 500ms}, {.wire_level = 1});
  connect(a);
  run_until([&] { return a.client.ready(); });
  spawn_levels(20, 1500);
  run(kSecond);
  EXPECT_EQ(a.client.stats().objects, 4U);
}

TEST_P(Transfers, StartOnlyWhenTheyCanSoonBeSent) {
  usual_level = 2;
  start({.fixed_budget = true});
  Peer& a = join({.latency = 50ms});
  spawn_levels(200, 6000);
  run(kSecond);
  EXPECT_GE(a.client.stats().objects, 4U);
  EXPECT_LE(host->stats().full_updates, a.client.stats().objects + 2);
}

TEST_P(Transfers, NoneWaitsForAFarLargerOneAndNoSmallUpdateWaitsForAny) {
  usual_level = 2;
  start({.fixed_budget = true});
  Peer& a = join();
  const auto bulky = spawn_levels(20, 300'000);
  run(3);
  const auto medium = spawn_level(20'000);
  const auto modest = spawn_level(1500);
  const auto tiny = spawn_level(8);
  run_until([&] { return a.holds(tiny); }, 2);
  run_until([&] { return a.holds(modest); }, 10);
  run_until([&] { return a.holds(medium); }, 2 * kSecond);
  for (const auto id : bulky) world.destroy(id);
}

TEST_P(Transfers, TheLastBytesOfOneLeaveTheRestOfTheBudgetToUpdates) {
  usual_level = 2;
  start({.budget = 8000, .fixed_budget = true});
  Peer& a = join();
  const auto levels = spawn_levels(100, 400);
  run(kSecond);
  spawn_level(1300);
  for (int i = 0; i < 10; ++i) {
    const std::uint64_t before = bytes_to(a);
    tick([&] {
      for (const auto id : levels) {
        for (std::uint32_t cell = 0; cell < 100; ++cell) world.edit(id)->cells.edit(cell) *= 2654435761U;
      }
    });
    EXPECT_GT(bytes_to(a) - before, 6000U) << "in tick " << i;
  }
}

// Each is given up half way, and its lane is taken by a small one that stays. So only a cancellation frees the client's
// memory, which all of them together would exceed.
TEST_P(Transfers, ThoseThatAreGivenUpFreeTheClientsMemoryAndTheirCostsAddUp) {
  start({.budget = kLargestBudget, .fixed_budget = true});
  rep::Inspector(world).set_metering(true);
  Peer& a = join({.latency = 100ms, .loss = 0.2});
  for (int round = 0; round < 12; ++round) {
    const auto doomed = spawn_level(1'000'000);
    run(4);
    // A client that hears nothing of these keeps whatever their lanes held before.
    a.drop(Direction::ToClient);
    world.destroy(doomed);
    tick();
    spawn_levels(round + 1, 1500);
    run(2);
    a.stop_dropping();
  }
  run(2 * kSecond);
  EXPECT_FALSE(a.ended) << a.ended.message();
  std::uint64_t bits = 0;
  for (const rep::CostItem& item : rep::Inspector(world).costs()) bits += item.inbound ? 0 : item.bits;
  EXPECT_EQ(bits, 8 * host->stats().bytes_out);
}

TEST_P(Transfers, AHostKeepsToTheClientsMemoryWhenNoneCanFinish) {
  start({.budget = kLargestBudget, .fixed_budget = true});
  Peer& a = join();
  // A loss in each transfer keeps it unfinished, and without replies the host repairs none.
  int packets = 0;
  a.link.set_filter([&](const rep::SimulatedPacket& packet) {
    const bool state = packet.traffic == Traffic::State;
    return rep::PacketFate{.drop = state && packet.direction == Direction::ToClient && ++packets % 20 == 0};
  });
  a.link.set(Direction::ToHost, {.latency = 4s});
  spawn_levels(12, 1'000'000);
  run(9 * kSecond);
  EXPECT_FALSE(a.ended) << a.ended.message();
  EXPECT_LE(host->stats().full_updates, a.client.stats().objects + 4);
}

TEST_P(Transfers, AClientRefusesMoreUnfinishedBytesThanItsLimit) {
  usual_level = 2;
  Peer& a = join_as(rep::Encoding::Tables, {});
  a.drop(Direction::ToHost);
  std::uint16_t sequence = 100;
  const auto inject = [&](std::uint32_t lane, std::uint32_t total) {
    a.link.inject(Direction::ToClient, Traffic::State, part(++sequence, lane, total));
    tick();
  };
  for (std::uint32_t lane = 1000; lane < 1008; ++lane) inject(lane, 1U << 20U);
  inject(1000, 0);
  inject(4095, 1U << 20U);
  EXPECT_FALSE(a.ended) << a.ended.message();
  inject(0, 2);
  expect_ended(a, rep::Code::OverLimit, "limit of 8388608 bytes");
}

TEST_P(Transfers, AClientRefusesALaneThatDoesNotExist) {
  Peer& a = join_as(rep::Encoding::Tables, {});
  a.link.inject(Direction::ToClient, Traffic::State, part(100, 4096, 2));
  expect_ended(a, rep::Code::BadPacket, "a part lies outside");
}

}  // namespace
}  // namespace scenario
