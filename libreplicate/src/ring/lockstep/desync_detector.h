#pragma once

#include <deque>
#include <optional>

#include "base/time.h"
#include "ring/epoch.h"

namespace replicate::impl::ring {

// Finds the first tick at which another player's state differs from ours.
//
// Statuses carry only the newest checksum, which covers all earlier hashes. When two differ, the players show each
// other the checksums since they last agreed.
class DesyncDetector {
 public:
  struct Desync {
    Player player = 0;
    rep_tick tick = 0;
  };

  void add(rep_tick tick, std::uint64_t hash, Time now);
  Checksum newest() const { return history_.empty() ? Checksum() : history_.back(); }

  void receive(Player from, Checksum pending, Time now);
  void receive(Player from, const ChecksumHistory& history, Time now);
  // Whether evidence is being exchanged.
  bool searching() const;
  void send_histories(const Send& send, Time now);
  // The player is no longer in the same ring, and may have played other turns after that tick.
  void remove_player(Player player, rep_tick last_shared);

  // Once for each player that differs. The caller clears it.
  std::vector<Desync>& found() { return found_; }

 private:
  struct Remote {
    std::optional<Checksum> pending;  // For a tick that has not been played here yet.
    rep_tick agreed = 0;
    rep_tick differs = 0;  // The first known to, or 0.
    Time search_until = INT64_MIN;
    bool reported = false;
    bool asks = false;

    bool searching() const { return differs != 0 && !reported; }
  };

  // Nothing if the tick is not known here.
  std::optional<bool> matches(Checksum theirs) const;
  void compare(Player player, Checksum theirs, Time now);
  void report(Player player);

  std::deque<Checksum> history_;
  std::uint64_t chain_ = 0;
  std::array<Remote, kMaxPlayers> remotes_;
  std::vector<Desync> found_;
};

}  // namespace replicate::impl::ring
