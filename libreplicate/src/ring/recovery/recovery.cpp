#include "ring/recovery/recovery.h"

#include "ring/recovery/ring_order.h"

namespace replicate::impl::ring {

// Makes this member's Promise. If it has accepted a value, Paxos requires it to report that value. Otherwise it reports
// its own inputs.
Promise Recovery::report(std::uint32_t ballot, Time now) const {
  Promise promise{
      ballot, failure_detector_->reaches(epoch_->members(), now), has(failure_detector_->done(), rules_.me), 0, {}};
  if (ballot != 0 && accepted_ != 0) {
    promise.accepted = accepted_;
    promise.value = accepted_value_;
  } else {
    promise.value.tails = input_log_->tails();
  }
  return promise;
}

// Promises a higher ballot. Its coordinator is given a time-out in which to finish before this member competes.
void Recovery::yield_to(std::uint32_t ballot, Time now) {
  if (ballot <= promised_) return;
  promised_ = ballot;
  role_ = Role::None;
  waiting_since_ = now + rules_.timeout;
}

void Recovery::receive(Player from, const Prepare& prepare, Time now) {
  if (prepare.ballot != 0 && prepare.ballot < promised_) return;
  token_passer_->freeze();
  yield_to(prepare.ballot, now);
  send_(from, report(prepare.ballot, now));
}

void Recovery::receive(Player from, const Promise& promise, Time /*now*/) {
  if ((role_ != Role::Preparing && role_ != Role::Forking) || promise.ballot != ballot_) return;
  promises_[from] = promise;
  reported_ |= player_bit(from);
}

void Recovery::receive(Player from, const Accept& accept, Time now) {
  if (accept.ballot == 0 || accept.ballot < promised_) return;
  token_passer_->freeze();
  yield_to(accept.ballot, now);
  accepted_ = accept.ballot;
  accepted_value_ = accept.value;
  send_(from, Accepted{accept.ballot});
}

void Recovery::receive(Player from, const Accepted& accepted, Time /*now*/) {
  if (role_ == Role::Proposing && accepted.ballot == ballot_) acceptors_ |= player_bit(from);
}

void Recovery::advance(Triggers triggers, Time now) {
  if (!triggers.alert) alert_since_.reset();
  if (triggers.alert && !alert_since_) alert_since_ = now;
  if (!triggers.stalled && !triggers.leaver) return triggered_since_.reset();
  if (!triggered_since_) {
    triggered_since_ = now;
    waiting_since_ = std::max(waiting_since_, now);
  }
  // A member that has finished coordinates only in a stall, to learn whether its last turns stand.
  if (has(failure_detector_->done(), rules_.me) && !triggers.stalled) return;

  const PlayerSet reached = failure_detector_->reaches(epoch_->members(), now);
  if (role_ != Role::None && now - role_since_ >= 3 * rules_.timeout / 2) role_ = Role::None;
  if (role_ == Role::None) consider_leading(triggers, reached, now);
  if (role_ == Role::Preparing || role_ == Role::Forking) collect_promises(reached, now);
  if (role_ == Role::Proposing && epoch_->is_quorum(acceptors_)) decision_ = accepted_value_;
  if (role_ != Role::None && !decision_) resend(reached, now);
}

void Recovery::skip_local_stall(Time span) {
  for (std::optional<Time>* since : {&triggered_since_, &alert_since_}) {
    if (*since) **since += span;
  }
  waiting_since_ += span;
  role_since_ += span;
}

// Whether most of the members that this one reaches think that the ring has stalled. Without this check, one member
// with a bad clock or link could keep stopping the rest.
bool Recovery::others_agree(PlayerSet reached) const {
  PlayerSet stalled = player_bit(rules_.me);
  for_each_player(reached, [&](Player player) {
    if (failure_detector_->status(player).stalled) stalled |= player_bit(player);
  });
  return 2 * std::popcount(stalled) > std::popcount(reached);
}

// How many members should try to coordinate before this one. Those that reach a quorum come first. Ties go to those
// that are still playing, then to those that reach more members, and then to the line of succession.
std::uint32_t Recovery::rank(PlayerSet reached) const {
  const auto precedence = [&](Player player, PlayerSet reaches) {
    return std::tuple(!epoch_->is_quorum(reaches), has(failure_detector_->done(), player),
                      -std::popcount(reaches & epoch_->members()), epoch_->succession(player));
  };
  std::uint32_t ahead = 0;
  for_each_player(reached & ~player_bit(rules_.me), [&](Player player) {
    if (precedence(player, failure_detector_->status(player).reaches) < precedence(rules_.me, reached)) ++ahead;
  });
  return ahead;
}

// Starts to coordinate if this member's time has come. Each member waits half a time-out for every member that ranks
// ahead of it. It starts Paxos if it reaches a quorum. Otherwise it forks or gives up, unless it reaches a member that
// has a quorum and can do better.
void Recovery::consider_leading(Triggers triggers, PlayerSet reached, Time now) {
  const Time timeout = rules_.timeout;
  const Time triggered_for = now - *triggered_since_;
  bool quorum_near = epoch_->is_quorum(reached);
  std::uint32_t highest = promised_;
  for_each_player(reached & ~player_bit(rules_.me), [&](Player player) {
    quorum_near = quorum_near || epoch_->is_quorum(failure_detector_->status(player).reaches);
    highest = std::max(highest, failure_detector_->status(player).promised);
  });
  // Whatever is wrong, nobody waits for ever.
  const bool last_resort = triggers.stalled && triggered_for >= 8 * timeout;
  // A member without a quorum waits one slot more, so that a quorum has its chance before any fork.
  const std::uint32_t slots = rank(reached) + (epoch_->is_quorum(reached) ? 0 : 1);
  const bool may_lead = now - waiting_since_ >= slots * timeout / 2;
  if (!last_resort && (!may_lead || !(triggers.leaver || token_passer_->frozen() || others_agree(reached)))) return;

  if (epoch_->is_quorum(reached) && !last_resort && highest < UINT32_MAX - 2 * kMaxPlayers) {
    role_ = Role::Preparing;
    promised_ = ballot_ = (highest / kMaxPlayers + 1) * kMaxPlayers + rules_.me;
  } else if (!triggers.stalled || (!last_resort && quorum_near)) {
    return;
  } else if (rules_.need_majority) {
    gave_up_ = triggered_for >= 2 * timeout;
    return;
  } else {
    role_ = Role::Forking;
    ballot_ = 0;
  }
  token_passer_->freeze();
  role_since_ = resend_at_ = now;
  reported_ = player_bit(rules_.me);
}

// Makes a decision from the reports. Each player's inputs end at the highest tick that any reporter holds. The new ring
// is the longest that the reporters can form, and must include `needed`.
Decision Recovery::compose(PlayerSet needed) const {
  Decision decision;
  std::array<PlayerSet, kMaxPlayers> reaches{};
  decision.left = failure_detector_->done() & epoch_->members();
  for_each_player(reported_, [&](Player reporter) {
    const Promise& promise = promises_[reporter];
    reaches[reporter] = promise.reaches;
    if (promise.done) decision.left |= player_bit(reporter);
    for_each_player(epoch_->members(), [&](Player player) {
      const InputTail& tail = promise.value.tails[player];
      if (tail.end > decision.tails[player].end && tail.inputs.size() <= input_log_->longest_run())
        decision.tails[player] = tail;
    });
  });
  decision.order = choose_ring_order(*epoch_, reported_ & ~decision.left, needed, reaches);
  return decision;
}

// Moves on from collecting promises when there are enough: to proposing a value, or straight to the decision in a fork.
void Recovery::collect_promises(PlayerSet reached, Time now) {
  promises_[rules_.me] = report(ballot_, now);
  const bool forking = role_ == Role::Forking;
  if (!forking && !epoch_->is_quorum(reported_)) return;

  const Promise* earlier = nullptr;
  for_each_player(reported_, [&](Player player) {
    if (promises_[player].accepted > (earlier != nullptr ? earlier->accepted : 0)) earlier = &promises_[player];
  });
  // A value that was accepted in an earlier ballot may already have been chosen, so Paxos requires it to be proposed
  // again.
  Decision value = earlier != nullptr && !forking
                       ? earlier->value
                       : compose(forking ? player_bit(rules_.me) & ~failure_detector_->done() : 0);
  if (earlier == nullptr || forking) {
    // Nobody is left out until each has had many chances to be heard.
    const bool everyone = (Epoch::members_of(value.order) | (value.left & reported_)) == epoch_->members();
    const bool waited = now - *alert_since_ >= rules_.timeout / 2 &&
                        ((reached & ~reported_) == 0 || now - role_since_ >= rules_.timeout);
    // A member that has just come back from a silence still seems to have broken links. Deciding now might leave
    // another member out for its sake.
    const bool unsettled = (reported_ & ~value.left & ~Epoch::members_of(value.order)) != 0 &&
                           failure_detector_->returned_at() > now - rules_.timeout / 2 &&
                           now - role_since_ < rules_.timeout;
    if (!everyone && (!waited || unsettled)) return;
  }
  if (forking) {
    value.forked = true;
    decision_ = std::move(value);
    return;
  }
  role_ = Role::Proposing;
  accepted_ = ballot_;
  accepted_value_ = std::move(value);
  acceptors_ = player_bit(rules_.me);
  role_since_ = resend_at_ = now;
}

void Recovery::resend(PlayerSet reached, Time now) {
  if (now < resend_at_) return;
  resend_at_ = now + kResendInterval;
  // A fork must not freeze those who may still have a quorum of their own.
  const PlayerSet asked = role_ == Role::Forking ? reached : epoch_->members();
  for_each_player(asked & ~player_bit(rules_.me), [&](Player player) {
    if (role_ != Role::Proposing) return send_(player, Prepare{ballot_});
    if (!has(acceptors_, player)) send_(player, Accept{ballot_, accepted_value_});
  });
}

}  // namespace replicate::impl::ring
