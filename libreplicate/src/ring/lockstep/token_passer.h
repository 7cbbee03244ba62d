// Passes the ring token, for one member and one epoch. This is the normal path of lockstep.
//
// The token holds the latest run of inputs from each member. A member that receives it appends the others' runs to its
// InputLog, replaces its own run with new inputs, and sends the token to the next member. It sends it again until that
// member acknowledges it.
//
// The server starts each lap, and sets its *target*: the number of inputs that every member must have given when the
// lap is over. It raises the target by as many inputs as it has queued itself, so the server's clock paces the game.
//
// While the ring receives, MatchSession calls `receive` for each token and acknowledgement, and then `advance`.
#pragma once

#include "ring/epoch.h"
#include "ring/lockstep/input_log.h"
#include "ring/lockstep/input_sampler.h"

namespace replicate::impl::ring {

class TokenPasser {
 public:
  TokenPasser(const Epoch& epoch, Player me, InputLog& input_log, InputSampler& sampler, Send send,
              rep_ring_stats& stats, Time now);

  // Takes the token and acknowledges it. A duplicate is only acknowledged. Returns false if the token is invalid.
  bool receive(Player from, const RingToken& token, Time now);
  void receive(Player from, const TokenAck& ack, Time now);
  // Passes the token on if it is here and `may_pass` is true. Resends it if its acknowledgement is overdue.
  void advance(bool may_pass, Time now);
  // Stops taking and passing the token for the rest of the epoch, so that the inputs that this member reports to a
  // repair stay true.
  void freeze() { frozen_ = true; }

  bool frozen() const { return frozen_; }
  // When the token was last here.
  Time seen_at() const { return seen_at_; }
  // Leaves a stall of this program out of the time for which the token has been away.
  void skip_local_stall(Time span) { seen_at_ += span; }
  // The smoothed time of a lap, or 0 until one has been timed.
  Time lap() const { return lap_; }
  // Like `lap`, but one slow lap is forgotten as soon as a quick one follows, so that it does not put off the next
  // repair.
  Time usual_lap() const { return std::min(lap_, last_lap_); }
  // The number of ticks whose inputs every member is known to hold.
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

  RingToken token_;  // The token as it was last received or sent.
  std::uint64_t target_;
  bool holding_;
  bool first_lap_ = true;  // An epoch's first lap only brings all members to the same number of inputs.
  bool frozen_ = false;
  std::uint16_t next_hop_;  // The hop number that the token will have when it next arrives.
  std::uint64_t stable_ = 0;
  std::uint64_t passed_on_ = 0;  // The number of ticks that were complete here when the token last left.

  bool awaiting_ack_ = false;
  Time sent_at_ = 0;
  Time resend_at_ = 0;
  Time round_trip_ = 0;  // To the next member, smoothed.
  Time seen_at_;
  Time lap_ = 0;
  Time last_lap_ = 0;
};

}  // namespace replicate::impl::ring
