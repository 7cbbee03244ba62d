// Finds the first tick at which another player's simulation differs from this one.
//
// The game's hashes are chained into a running checksum, so the newest checksum covers every earlier tick. Each Status
// carries only that one. When two players' checksums differ, they send each other their checksums since they last
// agreed, and the first of those that differs gives the tick.
//
// MatchSession calls `add` for each hash that the game gives, `receive` as messages arrive, and `send_histories`
// whenever it sends statuses.
#pragma once

#include <deque>
#include <optional>

#include "base/time.h"
#include "ring/epoch.h"

namespace replicate::impl::ring {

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
  // Whether checksum histories are being exchanged with any player.
  bool searching() const;
  void send_histories(const Send& send, Time now);
  // Stops comparing with a player who is no longer in this ring. It may have played other turns after `last_shared`,
  // which is no desync. A difference that is already known is reported.
  void remove_player(Player player, rep_tick last_shared);

  // The desyncs found, one at most for each player. The caller clears the list.
  std::vector<Desync>& found() { return found_; }

 private:
  // What is known of one other player's checksums.
  struct Remote {
    std::optional<Checksum> pending;  // A checksum for a tick that has not been played here yet.
    rep_tick agreed = 0;              // The latest tick known to match.
    rep_tick differs = 0;             // The earliest tick known to differ, or 0.
    Time search_until = INT64_MIN;
    bool reported = false;
    bool asks = false;  // The player has asked for this one's history.

    bool searching() const { return differs != 0 && !reported; }
  };

  // Returns nothing if the tick is too old to be remembered, or has not been played here yet.
  std::optional<bool> matches(Checksum theirs) const;
  void compare(Player player, Checksum theirs, Time now);
  void report(Player player);

  std::deque<Checksum> history_;
  std::uint64_t chain_ = 0;
  std::array<Remote, kMaxPlayers> remotes_;
  std::vector<Desync> found_;
};

}  // namespace replicate::impl::ring
