#pragma once

#include <array>
#include <deque>

#include "ring/network/messages.h"

namespace replicate::impl::ring {

// Each player's inputs, in order. Counts are numbers of ticks, so the input at index 0 is that of tick 1.
class InputLog {
 public:
  InputLog(std::uint32_t players, Input neutral, std::uint32_t longest_run)
      : players_(players), open_(first_players(players)), neutral_(std::move(neutral)), longest_run_(longest_run) {}

  std::uint32_t longest_run() const { return longest_run_; }
  std::uint64_t end(Player player) const { return by_player_[player].first + by_player_[player].inputs.size(); }
  void append(Player player, const InputRun& run) {
    by_player_[player].inputs.insert(by_player_[player].inputs.end(), run.begin(), run.end());
  }
  // The player gives no more.
  void close(Player player) { open_ &= ~player_bit(player); }

  // Of the open streams.
  std::uint64_t shortest() const;
  std::uint64_t longest() const;
  // No two members' copies of a stream differ by more than a run, so these make up for whatever another lacks.
  InputTails tails() const;
  bool can_merge(const InputTails& tails) const;
  void merge(const InputTails& tails);

  // For an index below `shortest` that has not been forgotten.
  void fill(std::uint64_t index, Turn& turn) const;
  void forget_before(std::uint64_t index);

 private:
  struct Entries {
    std::uint64_t first = 0;
    std::deque<Input> inputs;
  };

  std::uint32_t players_;
  PlayerSet open_;
  Input neutral_;
  std::uint32_t longest_run_;
  std::array<Entries, kMaxPlayers> by_player_;
};

}  // namespace replicate::impl::ring
