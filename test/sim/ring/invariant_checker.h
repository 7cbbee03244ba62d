#pragma once

#include <span>

#include "sim/ring/machine.h"

namespace ring_test {

// Holds every turn, notice and film against what a ring promises. It throws std::runtime_error at the first breach.
class InvariantChecker {
 public:
  InvariantChecker(const Options& options, std::span<const Machine> machines)
      : options_(&options), machines_(machines) {}

  // Before the seat notes it.
  void check(Player me, const rep::Turn<net::Pad>& turn, Time now);
  void check(Player me, const rep::RingNotice& notice);
  // After each frame.
  void check_all(Time now, Time last_fault);
  void check_films() const;

  // Those who played the whole game, and on no fork.
  Players survivors() const;

 private:
  struct Stream {
    std::vector<net::Pad> inputs;
    std::size_t shots = 0;
    Time set_at = {};
  };

  void check_new_input(Player player, const net::Pad& pad, Time now);
  void check_ring(Player me);
  void check_film(Player me) const;

  const Options* options_;
  std::span<const Machine> machines_;
  std::array<Stream, rep::kMaxRingPlayers> streams_;
  // Of those who have not forked.
  std::map<std::uint32_t, std::pair<Players, Player>> epochs_;
  std::map<Player, rep::Tick> last_ticks_;
};

}  // namespace ring_test
