// The game of light cycles, as a deterministic simulation. The session calls step() once for each turn that the ring
// delivers, and then gives hash() to the ring, which detects a desync with it.
//
// The state depends only on the seed and the turns, and is all integers, so every machine computes the same.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <replicate/ring.h>

#include "cycles.net.h"
#include "random.h"

namespace cycles {

using net::Heading;
using net::Steer;
using replicate::Tick;

constexpr int kWidth = 78;
constexpr int kHeight = 40;

struct Place {
  int x = 0;
  int y = 0;

  Place next(Heading heading) const;
  bool operator==(const Place&) const = default;
};

Heading turned(Heading heading, int quarters_right);

struct Rider {
  bool bot = false;   // The simulation steers this rider, and no player does.
  bool gone = false;  // Its player has left the match.
  bool alive = false;
  Place at;
  Heading heading = Heading::Right;
  std::array<Heading, 2> turns{};  // Changes of heading that were asked for, and are not made yet.
  Tick starts = 0;                 // When a dead rider may reappear, or a new one starts to move.
  Tick boost_ends = 0;
  Tick boost_ready = 0;
  int score = 0;
};

class Arena {
 public:
  // If there are fewer than four players, bots are added to make four riders.
  Arena(std::uint32_t players, std::uint64_t seed);

  void step(const replicate::Turn<Steer>& turn);
  std::uint64_t hash() const;

  Tick tick() const { return tick_; }
  const std::vector<Rider>& riders() const { return riders_; }
  // Returns the index of the rider whose trail covers this place, if there is one.
  std::optional<std::size_t> trail_at(Place place) const;
  // Counts the free cells in a straight line, starting at the cell after `from`.
  int room(Place from, Heading heading) const;

 private:
  struct Cell {
    Tick fades = 0;
    std::size_t owner = 0;
  };

  bool is_free(Place place) const;
  void spawn(std::size_t index);
  void steer(Rider& rider, const Steer& input) const;
  void move_all();
  void leave_trail(std::size_t index);
  void remove(std::size_t index);

  Random random_;
  Tick tick_ = 0;
  std::vector<Rider> riders_;
  std::vector<Cell> cells_;
};

}  // namespace cycles
