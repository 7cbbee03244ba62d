// The local player's input, from the game's call until it is put on the token. The sampler reads the input once in each
// tick of this machine's clock, and queues it.
//
// The server's clock decides how many inputs each lap takes, so the queue may have too few or too many. The sampler
// makes up a shortfall by reading the input again, and discards a lasting surplus. In both cases a press is never lost
// and never doubled.
//
// MatchSession calls `advance` at the start of each frame, and TokenPasser calls `take` when it passes the token on.
#pragma once

#include <deque>

#include "base/time.h"
#include "codec/value/misuse_warnings.h"
#include "ring/network/messages.h"

namespace replicate::impl::ring {

class InputSampler {
 public:
  InputSampler(const Type& input, rep_ring_stats& stats);

  void set(const void* input, MisuseWarnings& warnings);
  void start(std::uint32_t tick_rate, std::uint32_t longest_run, Time now);
  // Queues the input once for each tick that has begun.
  void advance(Time now);

  std::size_t queued() const { return queue_.size(); }
  // Removes and returns exactly `count` inputs.
  InputRun take(std::size_t count, Time now);
  // Discards redundant inputs until `count` are queued, or until none of those left is redundant.
  void trim(std::size_t count);
  // Queues the present input one last time. Every later input is neutral, because the player has finished.
  void go_neutral();

 private:
  Input sample();
  // Discards inputs that show the game no press or release beyond what a neighbour shows, down to `count`. With
  // `strict`, every integer is treated as a set of buttons. Returns whether it discarded any.
  bool discard(std::size_t count, bool strict);

  const Layout* layout_;
  rep_ring_stats* stats_;
  Input neutral_;
  Input current_;
  Input last_taken_;
  std::deque<Input> queue_;
  bool released_ = false;  // `go_neutral` has been called.
  std::size_t longest_run_ = 0;
  Time period_ = 0;
  Time next_at_ = 0;
  // The fewest inputs that any lap has left in the queue since `watched_since_`. That many are a lasting surplus.
  std::size_t least_left_ = SIZE_MAX;
  Time watched_since_ = 0;
};

}  // namespace replicate::impl::ring
