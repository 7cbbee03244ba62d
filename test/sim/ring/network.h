#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include <replicate/ring.h>
#include <replicate/simulator.h>

namespace ring_test {

namespace rep = replicate;
using namespace std::chrono_literals;
using rep::Time;

using Player = std::uint32_t;
using Players = std::uint32_t;  // A bit for each.

constexpr Players kAnyone = 0xff;
constexpr Players only(Player player) { return 1U << player; }
constexpr bool has(Players players, Player player) { return (players & only(player)) != 0; }

// The first five bits of a packet, from the first that is sent during play.
enum class Kind : std::uint8_t { Token = 5, Ack, Status, Evidence, Decision, Prepare, Promise, Accept, Accepted };

struct Sent {
  Player from = 0;
  Player to = 0;
  Kind kind = Kind::Token;
  rep::PacketBytes bytes;
};

// A simulated link between each pair of players, whose directions are cut one by one.
class Network {
 public:
  Network(std::uint32_t players, const rep::LinkConditions& conditions, std::uint64_t seed);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  // The higher player dials.
  rep::SimulatedLink& link(Player higher, Player lower) { return links_.at({higher, lower}); }

  void set(const rep::LinkConditions& conditions);
  // From each of the first to each of the second.
  void cut(Players from, Players to);
  void split(Players side);
  void heal();
  // Like a split, but it does not heal.
  void unplug(Player player, bool unplugged);

  std::function<rep::PacketFate(const Sent&)> filter;

 private:
  void apply();

  std::map<std::pair<Player, Player>, rep::SimulatedLink> links_;
  rep::LinkConditions conditions_;
  std::array<Players, rep::kMaxRingPlayers> cut_{};
  Players unplugged_ = 0;
};

}  // namespace ring_test
