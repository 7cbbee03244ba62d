#pragma once

#include <optional>

#include "ring/lockstep/token_passer.h"
#include "ring/recovery/failure_detector.h"

namespace replicate::impl::ring {

// Between the sends of anything that is repeated until it has worked.
constexpr Time kResendInterval = 40 * kMillisecond;

// Agrees on the one decision that ends an epoch, whether for a death, a leave, a lost token or a broken link.
//
// It is a round of single-value Paxos. A member that promises freezes its circuit and reports its streams, so the
// decision can hold every input that any member of the new ring has seen. Nothing thaws: once begun, it must end.
// Without a quorum, a member decides alone from the reports that it can get, and marks the result as a fork.
class Recovery {
 public:
  struct Rules {
    Player me = 0;
    Time timeout = 0;
    bool need_majority = false;
  };

  // Why the ring may need a decision.
  struct Triggers {
    bool stalled = false;
    bool leaver = false;
    bool alert = false;  // Statuses are going at their quick rate.
  };

  Recovery(const Epoch& epoch, Rules rules, const FailureDetector& failure_detector, TokenPasser& token_passer,
           const InputLog& input_log, Send send)
      : epoch_(&epoch),
        rules_(rules),
        failure_detector_(&failure_detector),
        token_passer_(&token_passer),
        input_log_(&input_log),
        send_(std::move(send)) {}

  void receive(Player from, const Prepare& prepare, Time now);
  void receive(Player from, const Promise& promise, Time now);
  void receive(Player from, const Accept& accept, Time now);
  void receive(Player from, const Accepted& accepted, Time now);
  void advance(Triggers triggers, Time now);
  // Counts a time in which this machine did not run as no silence of the others.
  void skip_local_stall(Time span);

  std::uint32_t promised() const { return promised_; }
  // Once this member has made it.
  const std::optional<Decision>& decision() const { return decision_; }
  // There is no quorum, and forks are not allowed.
  bool gave_up() const { return gave_up_; }

 private:
  enum class Role : std::uint8_t { None, Preparing, Proposing, Forking };

  Promise report(std::uint32_t ballot, Time now) const;
  void yield_to(std::uint32_t ballot, Time now);
  bool others_agree(PlayerSet reached) const;
  std::uint32_t rank(PlayerSet reached) const;
  void consider_leading(Triggers triggers, PlayerSet reached, Time now);
  void collect_promises(PlayerSet reached, Time now);
  Decision compose(PlayerSet needed) const;
  void resend(PlayerSet reached, Time now);

  const Epoch* epoch_;
  Rules rules_;
  const FailureDetector* failure_detector_;
  TokenPasser* token_passer_;
  const InputLog* input_log_;
  Send send_;

  // As an acceptor.
  std::uint32_t promised_ = 0;
  std::uint32_t accepted_ = 0;
  Decision accepted_value_;

  // As a coordinator. A ballot is a round times kMaxPlayers plus the player, so no two share one.
  Role role_ = Role::None;
  std::uint32_t ballot_ = 0;
  std::array<Promise, kMaxPlayers> promises_;
  PlayerSet reported_ = 0;
  PlayerSet acceptors_ = 0;
  Time role_since_ = 0;
  Time resend_at_ = 0;

  std::optional<Time> triggered_since_;
  std::optional<Time> alert_since_;
  Time waiting_since_ = 0;  // For its turn to lead.
  std::optional<Decision> decision_;
  bool gave_up_ = false;
};

}  // namespace replicate::impl::ring
