#pragma once

#include "ring/epoch.h"
#include "ring/lockstep/input_log.h"
#include "ring/lockstep/input_sampler.h"

namespace replicate::impl::ring {

// One member's part in passing the token round, for one epoch.
class TokenPasser {
 public:
  TokenPasser(const Epoch& epoch, Player me, InputLog& input_log, InputSampler& sampler, Send send,
              rep_ring_stats& stats, Time now);

  // False if it makes no sense.
  bool receive(Player from, const RingToken& token, Time now);
  void receive(Player from, const TokenAck& ack, Time now);
  // Passes the token on if it is here and `may_pass`, and sends it again if that is due.
  void advance(bool may_pass, Time now);
  // No stream changes from now on, so that what this member reports stays true.
  void freeze() { frozen_ = true; }

  bool frozen() const { return frozen_; }
  // When the token was last here.
  Time seen_at() const { return seen_at_; }
  // Counts a time in which this machine did not run as no stall.
  void skip_local_stall(Time span) { seen_at_ += span; }
  // 0 until one has been timed.
  Time lap() const { return lap_; }
  // The same, but one slow lap is forgotten at once, so that it does not put off the next repair.
  Time usual_lap() const { return std::min(lap_, last_lap_); }
  // Ticks that every member is known to hold.
  std::uint64_t stable() const { return stable_; }

 private:
  bool is_valid(const RingToken& token, std::uint64_t target) const;
  void pass(Time now);

  const Epoch* epoch_;
  Player me_;
  InputLog* input_log_;
  InputSampler* sampler_;
  Send send_;
  rep_ring_stats* stats_;

  RingToken token_;
  std::uint64_t target_;
  bool holding_;
  bool first_lap_ = true;  // The first lap only brings the streams level.
  bool frozen_ = false;
  std::uint16_t next_hop_;  // The one that will bring it here.
  std::uint64_t stable_ = 0;
  std::uint64_t passed_on_ = 0;  // Complete ticks, as of the last pass.

  bool awaiting_ack_ = false;
  Time sent_at_ = 0;
  Time resend_at_ = 0;
  Time round_trip_ = 0;
  Time seen_at_;
  Time lap_ = 0;
  Time last_lap_ = 0;
};

}  // namespace replicate::impl::ring
