#include "client/replication_session.h"

namespace replicate::impl {

ReplicationSession::ReplicationSession(const Schema& schema, const envelope::Welcome& welcome,
                                       std::unique_ptr<StateReader> reader, std::unique_ptr<AckCodec> ack_codec,
                                       Replicas& replicas, const rep_client_config& config, rep_client_stats& stats,
                                       Time now)
    : id_(welcome.connection),
      level_(welcome.level),
      tick_rate_(welcome.tick_rate),
      replicas_(&replicas),
      stats_(&stats),
      input_buffer_(schema, replicas.latest),
      receiver_(std::move(reader), replicas, input_buffer_, welcome.level, welcome.tick, config, stats),
      interpolation_clock_(welcome.tick_rate, welcome.send_interval, welcome.tick, now),
      input_clock_(welcome.tick_rate, now),
      step_tick_(welcome.tick),
      ack_codec_(std::move(ack_codec)) {}

Error ReplicationSession::receive_state(Bytes packet, Time now) {
  StateReceiver::Arrival arrival;
  if (Error error = receiver_.receive(packet, arrival); error || !arrival.applied) return error;
  acks_.changed = true;
  if (arrival.header.round_trip != 0) {
    round_trip_ = arrival.header.round_trip * kMillisecond;
    ack_pacer_.sample(round_trip_, now);
  }
  if (!arrival.new_tick) return {};
  interpolation_clock_.arrive(receiver_.tick(), arrival.missed, now);
  input_clock_.observe(arrival.header);
  // The host consumes one input frame in each tick, which tells in which tick it will reach the newest.
  if (arrival.header.has_input) step_tick_ = receiver_.tick() + (input_buffer_.newest() - input_buffer_.consumed());
  return {};
}

void ReplicationSession::advance(Time now) {
  if (predicts()) predicted_at_ = now;
  frames_without_steps_ = std::min(frames_without_steps_ + 1, kLeftOffStepping);
  interpolation_clock_.advance(now);
  replicas_->step_phase = input_clock_.phase(now);
  replicas_->show({now, interpolation_clock_.shown(), interpolation_clock_.send_interval(),
                   static_cast<double>(tick_rate_), static_cast<double>(step_tick_) - shown_time()});
}

double ReplicationSession::shown_time() const {
  return replicas_->interpolation ? interpolation_clock_.shown() : static_cast<double>(receiver_.tick());
}

bool ReplicationSession::next_step(Time now, rep_step& step) {
  if (std::exchange(frames_without_steps_, 0) == kLeftOffStepping) input_clock_.restart_after_break(now);
  end_step(now);
  const float dt = paused ? 0 : 1 / static_cast<float>(tick_rate_);
  if (replicas_->next_replay(replayed_)) {
    current_step_ = StepKind::Replay;
    replicas_->replaying = true;
    input_buffer_.begin_replay(replayed_);
    step = {step_tick_ - (input_buffer_.newest() - replayed_), dt, true};
    return true;
  }
  if (!input_clock_.take_step(now)) return false;
  current_step_ = StepKind::New;
  replicas_->predictor.begin_step();
  replicas_->predicted_spawns.begin_step();
  ++stats_->steps;
  step = {++step_tick_, dt, false};
  return true;
}

void ReplicationSession::end_step(Time now) {
  const StepKind ended = std::exchange(current_step_, StepKind::None);
  if (ended == StepKind::None) return;
  if (ended == StepKind::Replay) {
    replicas_->replaying = false;
    input_buffer_.end_replay();
  } else if (input_buffer_.end_step(needs_frames(now))) {
    inputs_.changed = true;
  }
  replicas_->predictor.end_step(ended == StepKind::Replay ? replayed_ : input_buffer_.newest());
  replicas_->step_phase = input_clock_.phase(now);
}

// Within a new step it is that step's frame. Otherwise it is the one that this frame's flush will send first, if a step
// is still to come, and else the last that was made. A game that has left off stepping, as in a menu, makes no frames.
std::optional<std::uint16_t> ReplicationSession::frame_for_message(Time now) const {
  if (level_ == 1 || (!input_buffer_.has_inputs() && !needs_frames(now))) return std::nullopt;
  if (frames_without_steps_ == kLeftOffStepping) return std::nullopt;
  const bool next = current_step_ == StepKind::New || input_clock_.is_due(now);
  return static_cast<std::uint16_t>(input_buffer_.newest() + (next ? 1 : 0));
}

void ReplicationSession::resync(std::uint32_t slot) {
  receiver_.request_resync(slot);
  acks_.changed = true;
}

// A client that steers makes two AckPackets in each tick: one when state arrives, and one after its step. From wire
// level 2, each leaves out the half that has not changed since the other carried it. On a link that has lately lost a
// packet both carry everything, since the repeat then mends a loss half a tick sooner.
bool ReplicationSession::take_if_due(AckHalf& half, Time now) const {
  constexpr float kNegligibleLoss = 0.001F;
  const bool always = level_ == 1 || receiver_.loss() > kNegligibleLoss;
  const bool due = std::exchange(half.changed, false) || always || now >= half.repeat_at;
  if (due) half.repeat_at = now + std::min(kSecond / tick_rate_, kHeartbeat);
  return due;
}

Bytes ReplicationSession::ack(Time now, std::size_t max_datagram, MisuseWarnings& warnings) {
  if (!ack_pacer_.allows(now) || (!acks_.changed && !inputs_.changed && now < heartbeat_at_)) return {};
  heartbeat_at_ = now + kHeartbeat;
  if (take_if_due(acks_, now)) {
    receiver_.fill(ack_);
  } else {
    ack_.ack_words = 0;
    ack_.resync.clear();
  }
  // Every input frame that the host may lack is repeated. If they do not all fit, the older half is left out until the
  // rest do.
  for (std::uint32_t frames = take_if_due(inputs_, now) ? kMaxFrames : 0;; frames = ack_.frame_count / 2) {
    input_buffer_.fill(ack_, frames);
    const Bytes packet = ack_codec_->write(ack_);
    if (packet.size() <= (ack_.frame_count > 1 ? max_datagram : kMaxPacket)) {
      ack_pacer_.spend(packet.size(), ack_.frame_count * kSecond / tick_rate_, now);
      return packet;
    }
    if (ack_.frame_count == 1) warnings.warn_once("one step's inputs do not fit a packet, so they are not sent");
  }
}

}  // namespace replicate::impl
