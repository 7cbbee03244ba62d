// Checks every turn, notice and film of a test match against what a ring promises. Match calls it during each frame. It
// throws std::runtime_error at the first broken promise.
#pragma once

#include <span>

#include "sim/ring/machine.h"

namespace ring_test {

class InvariantChecker {
 public:
  InvariantChecker(const Options& options, std::span<const Machine> machines)
      : options_(&options), machines_(machines) {}

  // Match calls these for each turn and notice, before it records them in the player's Machine.
  void check(Player me, const rep::Turn<net::Pad>& turn, Time now);
  void check(Player me, const rep::RingNotice& notice);
  // Checks after each frame that the players agree on their ring, and that none hangs or queues turns without bound.
  void check_all(Time now, Time last_fault);
  void check_films() const;

  // The players who played the whole game and never forked.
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
  // What the players who have not forked have reported. They must all agree on it.
  std::map<std::uint32_t, std::pair<Players, Player>> epochs_;
  std::map<Player, rep::Tick> last_ticks_;
};

}  // namespace ring_test
