// Plays a film in place of a live match. It yields the recorded turns at the speed that the game asks for, and compares
// the game's hashes with the recorded ones. rep_ring calls `advance` when it receives, and `next_turn` and `check_hash`
// for each turn.
#pragma once

#include <cmath>
#include <utility>

#include "base/time.h"
#include "ring/film/film.h"
#include "ring/notice.h"

#include "base/finite.h"

namespace replicate::impl::ring {

class FilmPlayer {
 public:
  explicit FilmPlayer(std::unique_ptr<FilmReader> reader) : reader_(std::move(reader)) {}

  const Match& match() const { return reader_->match(); }

  // A speed of 1 is the pace of the match, 0 pauses, and infinity makes every turn due at once.
  void advance(double speed, Time passed) {
    speed_ = speed;
    if (is_finite(speed)) due_ += speed * seconds(passed) * match().tick_rate;
  }

  bool next_turn(Turn& turn) {
    if (end_ || (is_finite(speed_) && (due_ < 1 || speed_ == 0))) return false;
    due_ = std::max(due_ - 1, 0.0);
    if (Error error; !reader_->next(turn, error)) end_ = std::move(error);
    return !end_;
  }

  // Queues a Desync notice for the first hash that differs from the film's.
  void check_hash(const Turn& turn, std::uint64_t hash, Notices& notices) {
    if (!turn.hash || *turn.hash == hash || std::exchange(differed_, true)) return;
    notices.push_back({REP_RING_NOTICE_DESYNC, match().me, turn.tick});
  }

  // Has a value once there are no more turns: what is wrong with the rest of the film, or REP_OK.
  const std::optional<Error>& end() const { return end_; }

 private:
  std::unique_ptr<FilmReader> reader_;
  double speed_ = 1;
  double due_ = 1;  // How many turns are due, with the fraction.
  bool differed_ = false;
  std::optional<Error> end_;
};

}  // namespace replicate::impl::ring
