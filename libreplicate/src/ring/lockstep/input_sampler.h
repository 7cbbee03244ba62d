#pragma once

#include <deque>

#include "base/time.h"
#include "codec/value/clamp_warnings.h"
#include "ring/network/messages.h"

namespace replicate::impl::ring {

// The local input, from the game's call until it is put on the token. A press is never lost and never doubled.
class InputSampler {
 public:
  InputSampler(const Type& input, rep_ring_stats& stats);

  void set(const void* input, ClampWarnings& clamp_warnings);
  void start(std::uint32_t tick_rate, std::uint32_t longest_run, Time now);
  // Queues the input once for each tick that has begun.
  void advance(Time now);

  std::size_t queued() const { return queue_.size(); }
  // Smears a shortfall by reading the input again, and ditches a surplus that has stood for a while.
  InputRun take(std::size_t count, Time now);
  // Ditches what it can, down to this many.
  void trim(std::size_t count);
  // From now on every input is neutral.
  void go_neutral();

 private:
  Input sample();
  bool discard(std::size_t count, bool strict);

  const Layout* layout_;
  rep_ring_stats* stats_;
  Input neutral_;
  Input current_;
  Input last_taken_;
  std::deque<Input> queue_;
  bool released_ = false;
  std::size_t longest_run_ = 0;
  Time period_ = 0;
  Time next_at_ = 0;
  // The least that a lap has left in the queue since a given time.
  std::size_t least_left_ = SIZE_MAX;
  Time watched_since_ = 0;
};

}  // namespace replicate::impl::ring
