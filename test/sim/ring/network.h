// The network of the ring tests: a simulated link between each pair of players. Tests cut and heal each direction
// separately, and see every packet through `filter`.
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
using Players = std::uint32_t;  // A set of players, with one bit for each.

constexpr Players kAnyone = 0xff;
constexpr Players only(Player player) { return 1U << player; }
constexpr bool has(Players players, Player player) { return (players & only(player)) != 0; }

// A packet's kind, which is its first five bits. The kinds below 5 belong to the lobby, and are left out.
enum class Kind : std::uint8_t { Token = 5, Ack, Status, Evidence, Decision, Prepare, Promise, Accept, Accepted };

struct Sent {
  Player from = 0;
  Player to = 0;
  Kind kind = Kind::Token;
  rep::PacketBytes bytes;
};

class Network {
 public:
  Network(std::uint32_t players, const rep::LinkConditions& conditions, std::uint64_t seed);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  // The player with the higher number dials the link.
  rep::SimulatedLink& link(Player higher, Player lower) { return links_.at({higher, lower}); }

  void set(const rep::LinkConditions& conditions);
  // Loses every packet from a player in `from` to a player in `to`.
  void cut(Players from, Players to);
  void split(Players side);
  void heal();
  // Cuts one player off from all the others. Unlike a split, this is not undone by `heal`.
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
