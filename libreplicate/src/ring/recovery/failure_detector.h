// Tracks which members are alive and which links work, from what this member hears and from the others' statuses.
//
// A member *hears* another if it has had a packet from it lately. It *reaches* the other if each hears the other. The
// two differ when a link has failed in one direction only.
//
// MatchSession sends the statuses, and feeds it with every packet of the present epoch. MatchSession and Recovery
// consult it in each frame.
#pragma once

#include <array>

#include "base/time.h"
#include "ring/epoch.h"

namespace replicate::impl::ring {

class FailureDetector {
 public:
  // A member counts as heard for `memory` after its last packet.
  FailureDetector(Player me, Time memory) : me_(me), memory_(memory) { heard_at_.fill(INT64_MIN); }

  void hear(Player from, Time now) {
    if (heard_at_[from] < now - memory_ / 2) returned_at_ = now;
    heard_at_[from] = now;
  }
  void note(Player from, const Status& status) {
    statuses_[from] = status;
    done_ |= status.done & ~player_bit(me_);
  }
  // Records that this member has finished.
  void finish() { done_ |= player_bit(me_); }
  // Forgets what the statuses said about the old epoch, and keeps what they said about the links.
  void start_epoch() {
    for (Status& status : statuses_) status = {.hears = status.hears, .reaches = status.reaches, .checksum = {}};
  }

  const Status& status(Player player) const { return statuses_[player]; }
  // The players known to have finished.
  PlayerSet done() const { return done_; }
  // When any member was last heard again after a silence.
  Time returned_at() const { return returned_at_; }
  // The results of `hears` and `reaches` both include this member.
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

  // The longest time for which any member has been silent, among those that have ever been heard. With `to_all`, a
  // member counts only if no other member reports hearing it either.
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
