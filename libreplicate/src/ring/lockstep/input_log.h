// Every player's inputs in order, as far as this member has them. TokenPasser appends to the log, a repair merges into
// it, and MatchSession reads the turns from it.
//
// Positions count from 0, so the input at index 0 is that of tick 1. A player is *open* until it leaves or is cut out.
// A tick is *complete* when the log has the input of every open player for it.
#pragma once

#include <array>
#include <deque>

#include "ring/network/messages.h"

namespace replicate::impl::ring {

class InputLog {
 public:
  InputLog(std::uint32_t players, Input neutral, std::uint32_t longest_run)
      : players_(players), open_(first_players(players)), neutral_(std::move(neutral)), longest_run_(longest_run) {}

  // The most inputs that one player adds in one lap.
  std::uint32_t longest_run() const { return longest_run_; }
  // How many of the player's inputs have arrived since the match began.
  std::uint64_t end(Player player) const { return by_player_[player].first + by_player_[player].inputs.size(); }
  void append(Player player, const InputRun& run) {
    by_player_[player].inputs.insert(by_player_[player].inputs.end(), run.begin(), run.end());
  }
  // Records that the player will give no more inputs.
  void close(Player player) { open_ &= ~player_bit(player); }

  // The least `end` of the open players, which is the number of complete ticks.
  std::uint64_t shortest() const;
  // The greatest `end` of the open players.
  std::uint64_t longest() const;
  // The last run's worth of each open player's inputs. No two members' logs differ by more than one run for any player,
  // so these hold whatever another member lacks.
  InputTails tails() const;
  // Whether each tail reaches at least as far as this log, and leaves no gap after it.
  bool can_merge(const InputTails& tails) const;
  // Appends what the tails have beyond this log. `can_merge` must be true.
  void merge(const InputTails& tails);

  // Makes the turn at `index`, which must be complete and not yet forgotten.
  void fill(std::uint64_t index, Turn& turn) const;
  // Frees the inputs before `index`, except those that `tails` needs.
  void forget_before(std::uint64_t index);

 private:
  struct Entries {
    std::uint64_t first = 0;  // The index of the first input that is still kept.
    std::deque<Input> inputs;
  };

  std::uint32_t players_;
  PlayerSet open_;
  Input neutral_;
  std::uint32_t longest_run_;
  std::array<Entries, kMaxPlayers> by_player_;
};

}  // namespace replicate::impl::ring
