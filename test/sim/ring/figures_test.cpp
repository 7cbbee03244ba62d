// Prints the figures of docs/lockstep.md. They are in virtual time, so every machine gives the same.
#include <algorithm>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "sim/ring/match.h"

namespace ring_test {
namespace {

constexpr std::uint64_t kHeaderBytes = 57;
constexpr std::int64_t kSecondsMeasured = 6;

void print_figures(std::uint32_t players, Time latency, Time frame) {
  Match match({.players = players, .link = {.latency = latency}, .ticks = 100'000, .frame = frame, .films = false});
  match.play(8s);
  std::vector<rep::RingStats> before;
  for (Machine& machine : match.machines) {
    before.push_back(machine.stats);
    machine.delays.clear();
  }
  match.play(kSecondsMeasured * 1s);
  Time sum = {};
  Time worst_player = {};
  Time worst_press = {};
  std::uint64_t bytes = 0;
  std::uint64_t packets = 0;
  for (Player player = 0; player < players; ++player) {
    const Machine& machine = match.machines[player];
    ASSERT_FALSE(machine.delays.empty());
    Time total = {};
    for (const Time delay : machine.delays) total += delay;
    sum += total / std::ssize(machine.delays);
    worst_player = std::max(worst_player, total / std::ssize(machine.delays));
    worst_press = std::max(worst_press, std::ranges::max(machine.delays));
    bytes += machine.stats.bytes_out - before[player].bytes_out;
    packets += machine.stats.packets_out - before[player].packets_out;
  }
  const Time lap(match.machines[0].stats.lap);
  match.kill(0);
  match.play(6s);
  const Time pause = match.longest_wait(~only(0), match.last_fault());
  const std::uint64_t share = players * kSecondsMeasured;
  fmt::print("| {} | {} | {} | {} | {} | {} | {} | {} | {} |\n", players, latency / 1ms, lap / 1ms, sum / players / 1ms,
             worst_player / 1ms, worst_press / 1ms, bytes / share, (bytes + kHeaderBytes * packets) / share,
             pause / 1ms);
  EXPECT_LT(worst_player, 2 * lap + 150ms);
  EXPECT_EQ(match.machines[1].stats.members, match.everyone() & ~only(0));
}

TEST(RingFigures, DelayBandwidthAndRepair) {
  for (const Time frame : {1ms, 16ms}) {
    fmt::print(
        "Frames of {} ms, 30 ticks a second, inputs of 32 bits. Times are ms; bytes are sent by each player.\n"
        "| Players | One way | Lap | Mean delay | Worst player | Worst press | Payload B/s | With headers B/s "
        "| Pause when the server dies |\n",
        frame / 1ms);
    for (const std::uint32_t players : {2U, 4U, 8U}) {
      for (const Time latency : {5ms, 25ms, 50ms}) print_figures(players, latency, frame);
    }
  }
}

}  // namespace
}  // namespace ring_test
