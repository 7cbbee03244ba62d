#include "ring/recovery/recovery.h"

#include "ring/recovery/ring_order.h"

namespace replicate::impl::ring {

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

// Another is at work, and gets some time to finish.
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
  // One that has finished leads only to learn whether its last turns stand.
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

// So that one member with a bad clock or link cannot stop the rest.
bool Recovery::others_agree(PlayerSet reached) const {
  PlayerSet stalled = player_bit(rules_.me);
  for_each_player(reached, [&](Player player) {
    if (failure_detector_->status(player).stalled) stalled |= player_bit(player);
  });
  return 2 * std::popcount(stalled) > std::popcount(reached);
}

// How many should try before this member: those with a quorum, those who play on, those who reach more, and then those
// nearer in the line of succession.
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
  // A fork comes a turn later, so that a quorum has its chance first.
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

// A player's last tick is the highest that any who reported holds.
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

void Recovery::collect_promises(PlayerSet reached, Time now) {
  promises_[rules_.me] = report(ballot_, now);
  const bool forking = role_ == Role::Forking;
  if (!forking && !epoch_->is_quorum(reported_)) return;

  const Promise* earlier = nullptr;
  for_each_player(reported_, [&](Player player) {
    if (promises_[player].accepted > (earlier != nullptr ? earlier->accepted : 0)) earlier = &promises_[player];
  });
  // It may have been chosen already.
  Decision value = earlier != nullptr && !forking
                       ? earlier->value
                       : compose(forking ? player_bit(rules_.me) & ~failure_detector_->done() : 0);
  if (earlier == nullptr || forking) {
    // Nobody is left out until each has had many chances to be heard.
    const bool everyone = (Epoch::members_of(value.order) | (value.left & reported_)) == epoch_->members();
    const bool waited = now - *alert_since_ >= rules_.timeout / 2 &&
                        ((reached & ~reported_) == 0 || now - role_since_ >= rules_.timeout);
    // One that has just come back seems to have broken links, and another would be left out for its sake.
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
