// Repairs the ring. The members agree on the one Decision that ends an epoch, whether a player has died or left, the
// token is lost, or a link has broken. The decision names the new ring and the last input of every player.
//
// The agreement is single-value Paxos. Any member may become the coordinator, and they try in order of rank so that
// they seldom compete.
//
//   1. The coordinator sends a Prepare. Each member freezes its TokenPasser, and answers with a Promise that reports
//      the inputs that it holds and the members that it reaches.
//   2. With promises from a quorum, the coordinator composes a decision and sends it in an Accept. The decision holds
//      every input that any member of the new ring has seen, so none of them has to undo a turn.
//   3. When a quorum has answered with Accepted, the decision stands, and MatchSession installs and announces it.
//
// A frozen member never goes back to passing the token in that epoch, so a repair that has begun must end in a
// decision. A member that can find no quorum decides alone from the reports that it can get, and marks the result as a
// *fork*. If the game forbids forks, it gives up instead.
//
// While the ring receives, MatchSession calls `receive` for each of those messages, and then `advance`.
#pragma once

#include <optional>

#include "ring/lockstep/token_passer.h"
#include "ring/recovery/failure_detector.h"

namespace replicate::impl::ring {

// The time between the sends of a message that is repeated until it has had its effect.
constexpr Time kResendInterval = 40 * kMillisecond;

class Recovery {
 public:
  struct Rules {
    Player me = 0;
    Time timeout = 0;
    bool need_majority = false;  // Forks are forbidden.
  };

  // The reasons that the ring may need a decision, as MatchSession sees them in this frame.
  struct Triggers {
    bool stalled = false;  // The token is overdue by a whole time-out, or this member is frozen.
    bool leaver = false;   // A member has finished, and it is time to take it out of the ring.
    bool alert = false;    // Something may be wrong, so statuses are being sent at their quick rate.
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
  // Leaves a stall of this program out of every wait, so that it does not count as the others' silence.
  void skip_local_stall(Time span);

  std::uint32_t promised() const { return promised_; }
  // Has a value once this member, as the coordinator, has reached a decision.
  const std::optional<Decision>& decision() const { return decision_; }
  // Whether this member has found no quorum, and may not fork.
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

  // This member's state as an acceptor: the highest ballot promised, and the last ballot and value accepted.
  std::uint32_t promised_ = 0;
  std::uint32_t accepted_ = 0;
  Decision accepted_value_;

  // Its state as a coordinator. A ballot is a round number times kMaxPlayers, plus the player, so no two members use
  // the same one.
  Role role_ = Role::None;
  std::uint32_t ballot_ = 0;
  std::array<Promise, kMaxPlayers> promises_;
  PlayerSet reported_ = 0;   // The members whose Promise is in `promises_`.
  PlayerSet acceptors_ = 0;  // The members that have accepted this ballot.
  Time role_since_ = 0;
  Time resend_at_ = 0;

  std::optional<Time> triggered_since_;
  std::optional<Time> alert_since_;
  Time waiting_since_ = 0;  // When this member began to wait for its chance to coordinate.
  std::optional<Decision> decision_;
  bool gave_up_ = false;
};

}  // namespace replicate::impl::ring
