#include "ring/lockstep/token_passer.h"

#include "link/reliability/replay_window.h"

namespace replicate::impl::ring {
namespace {

constexpr Time kLeastResend = 40 * kMillisecond;
constexpr Time kMostResend = 250 * kMillisecond;

Time smoothed(Time average, Time sample) { return average == 0 ? sample : average + (sample - average) / 8; }

}  // namespace

TokenPasser::TokenPasser(const Epoch& epoch, Player me, InputLog& input_log, InputSampler& sampler, Send send,
                         rep_ring_stats& stats, Time now)
    : epoch_(&epoch),
      me_(me),
      input_log_(&input_log),
      sampler_(&sampler),
      send_(std::move(send)),
      stats_(&stats),
      target_(input_log.longest()),
      holding_(epoch.place(me) == 0),
      next_hop_(static_cast<std::uint16_t>(holding_ ? epoch.order.size() : epoch.place(me))),
      seen_at_(now) {}

// Checks that the token's target is possible, and that each run brings its player's inputs exactly to the target of the
// lap in which the run was added.
bool TokenPasser::is_valid(const RingToken& token, std::uint64_t target) const {
  if (holding_ || target < target_ || target - input_log_->end(me_) > input_log_->longest_run()) return false;
  const std::size_t place = epoch_->place(me_);
  if (place == 0 && target != target_) return false;
  for (Player player = 0; player < kMaxPlayers; ++player) {
    // The members who come after this one added their runs in the lap before. In an epoch's first lap they have none.
    const bool later = place != 0 && epoch_->place(player) > place;
    const bool gave = player != me_ && has(epoch_->members(), player) && !(later && first_lap_);
    if (token.runs[player].size() != (gave ? (later ? target_ : target) - input_log_->end(player) : 0)) return false;
  }
  return true;
}

bool TokenPasser::receive(Player from, const RingToken& token, Time now) {
  if (frozen_) return true;
  const auto ahead = static_cast<std::int16_t>(token.hop - next_hop_);
  const std::uint64_t target = widen(token.target, target_);
  if (from != epoch_->before(me_) || ahead > 0 || (ahead == 0 && !is_valid(token, target))) return false;
  send_(from, TokenAck{token.hop, token.repeated});
  if (ahead < 0) return true;

  for (Player player = 0; player < kMaxPlayers; ++player) input_log_->append(player, token.runs[player]);
  token_ = token;
  target_ = target;
  next_hop_ = static_cast<std::uint16_t>(next_hop_ + epoch_->order.size());
  holding_ = true;
  awaiting_ack_ = false;
  // The token has been all the way round, so every member now holds all that was complete here when it left.
  stable_ = passed_on_;
  if (!first_lap_) {
    last_lap_ = std::max<Time>(now - seen_at_, 1);
    lap_ = smoothed(lap_, last_lap_);
  }
  seen_at_ = now;
  return true;
}

void TokenPasser::receive(Player from, const TokenAck& ack, Time now) {
  if (from != epoch_->after(me_) || ack.hop != token_.hop || holding_) return;
  if (!ack.repeated) round_trip_ = smoothed(round_trip_, now - sent_at_);
  awaiting_ack_ = false;
}

void TokenPasser::advance(bool may_pass, Time now) {
  if (frozen_) return;
  if (holding_ && may_pass) pass(now);
  if (epoch_->order.size() == 1) seen_at_ = now;
  if (!awaiting_ack_ || now < resend_at_) return;
  if (token_.repeated) ++stats_->resends;
  send_(epoch_->after(me_), token_);
  token_.repeated = true;
  resend_at_ = now + std::clamp(round_trip_ + round_trip_ / 4, kLeastResend, kMostResend);
}

void TokenPasser::pass(Time now) {
  const bool alone = epoch_->order.size() == 1;
  // The server starts a new lap, as soon as it has at least one input to give.
  if (epoch_->place(me_) == 0 && (!first_lap_ || alone)) {
    if (sampler_->queued() == 0) return;
    target_ += std::min<std::size_t>(sampler_->queued(), input_log_->longest_run());
  }
  token_.runs[me_] = sampler_->take(static_cast<std::size_t>(target_ - input_log_->end(me_)), now);
  input_log_->append(me_, token_.runs[me_]);
  passed_on_ = input_log_->shortest();
  first_lap_ = false;
  if (alone) {
    stable_ = passed_on_;
    return;
  }
  // The next member's own run has been all the way round, and need not go back to it.
  token_.runs[epoch_->after(me_)].clear();
  ++token_.hop;
  token_.repeated = false;
  token_.target = static_cast<std::uint16_t>(target_);
  holding_ = false;
  awaiting_ack_ = true;
  sent_at_ = resend_at_ = now;
}

}  // namespace replicate::impl::ring
