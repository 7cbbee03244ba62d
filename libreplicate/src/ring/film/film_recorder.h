// Records a live match as a film. A turn that the game has taken waits here until it is final, because a repair of the
// ring could still change it. rep_ring calls `add` and `add_hash` for each turn, and `advance` when it flushes.
#pragma once

#include <deque>

#include "base/log.h"
#include "base/time.h"
#include "ring/film/film.h"

namespace replicate::impl::ring {

class FilmRecorder {
 public:
  FilmRecorder(std::unique_ptr<FilmWriter> writer, Log log) : writer_(std::move(writer)), log_(log) {}

  void begin(const Match& match) {
    writer_->begin(match);
    begun_ = true;
  }
  void add(const Turn& turn) {
    if (!failure_) waiting_.push_back(turn);
  }
  void add_hash(rep_tick tick, std::uint64_t hash) {
    if (!waiting_.empty() && waiting_.back().tick == tick && !waiting_.back().hash) waiting_.back().hash = hash;
  }

  // Writes the turns up to tick `stable`, and flushes the file once a second. The newest turn is held back while it has
  // no hash, since the game may yet give one.
  void advance(std::uint64_t stable, Time now) {
    if (!waiting_.empty()) write_up_to(std::min(stable, waiting_.back().tick - (waiting_.back().hash ? 0 : 1)));
    if (failure_ || !begun_ || now < flush_at_) return;
    flush_at_ = now + kSecond;
    note(writer_->flush());
  }

  // Writes the turns up to tick `stable`. `whole` marks the film as complete. Returns the first error that writing met.
  Error close(std::uint64_t stable, bool whole) {
    write_up_to(stable);
    if (!failure_ && begun_) note(whole ? writer_->close() : writer_->flush());
    return failure_;
  }

 private:
  void write_up_to(rep_tick tick) {
    for (; !waiting_.empty() && waiting_.front().tick <= tick; waiting_.pop_front()) writer_->add(waiting_.front());
  }
  // After an error the recording stops, but the match goes on. A full disk must not end the game.
  void note(Error error) {
    if (!error) return;
    log_.warn(error.message);
    failure_ = std::move(error);
    waiting_.clear();
  }

  std::unique_ptr<FilmWriter> writer_;
  Log log_;
  std::deque<Turn> waiting_;
  bool begun_ = false;
  Time flush_at_ = INT64_MIN;
  Error failure_;
};

}  // namespace replicate::impl::ring
