#pragma once

#include <array>

#include "base/time.h"
#include "ring/epoch.h"

namespace replicate::impl::ring {

// Who is there, as far as this member can tell from what it hears.
class FailureDetector {
 public:
  FailureDetector(Player me, Time memory) : me_(me), memory_(memory) { heard_at_.fill(INT64_MIN); }

  void hear(Player from, Time now) {
    if (heard_at_[from] < now - memory_ / 2) returned_at_ = now;
    heard_at_[from] = now;
  }
  void note(Player from, const Status& status) {
    statuses_[from] = status;
    done_ |= status.done & ~player_bit(me_);
  }
  void finish() { done_ |= player_bit(me_); }
  void start_epoch() {
    for (Status& status : statuses_) status = {.hears = status.hears, .reaches = status.reaches, .checksum = {}};
  }

  const Status& status(Player player) const { return statuses_[player]; }
  PlayerSet done() const { return done_; }
  // When a member was last heard after a silence.
  Time returned_at() const { return returned_at_; }
  // Both include this member.
  PlayerSet hears(PlayerSet members, Time now) const {
    PlayerSet players = player_bit(me_);
    for_each_player(members, [&](Player player) {
      if (heard_at_[player] >= now - memory_) players |= player_bit(player);
    });
    return players;
  }
  PlayerSet reaches(PlayerSet members, Time now) const {
    PlayerSet players = player_bit(me_);
    for_each_player(hears(members, now), [&](Player player) {
      if (has(statuses_[player].hears, me_)) players |= player_bit(player);
    });
    return players;
  }

  // How long the quietest has been silent, of those who were once heard. With `to_all`, only one that no other member
  // hears either.
  Time longest_silence(PlayerSet members, bool to_all, Time now) const {
    PlayerSet suspects = members & ~player_bit(me_);
    for_each_player(to_all ? hears(members, now) & ~player_bit(me_) : 0,
                    [&](Player player) { suspects &= ~statuses_[player].hears; });
    Time longest = 0;
    for_each_player(suspects, [&](Player player) {
      if (heard_at_[player] != INT64_MIN) longest = std::max(longest, now - heard_at_[player]);
    });
    return longest;
  }

 private:
  Player me_;
  Time memory_;
  std::array<Time, kMaxPlayers> heard_at_{};
  std::array<Status, kMaxPlayers> statuses_{};
  PlayerSet done_ = 0;
  Time returned_at_ = INT64_MIN;
};

}  // namespace replicate::impl::ring
