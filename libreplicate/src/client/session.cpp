#include "client/session.h"

namespace replicate::impl {

Session::Session(const Schema& schema, const envelope::Welcome& welcome, std::unique_ptr<StateReader> reader,
                 Replicas& replicas, const rep_client_config& config, rep_client_stats& stats, Time now)
    : id_(welcome.connection),
      tick_rate_(welcome.tick_rate),
      replicas_(&replicas),
      stats_(&stats),
      steering_(schema, replicas.latest),
      receiver_(std::move(reader), replicas, steering_, welcome.tick, config, stats),
      shown_(welcome.tick_rate, welcome.send_interval, welcome.tick, now),
      steps_(welcome.tick_rate, now),
      step_tick_(welcome.tick) {}

Error Session::receive_state(Bytes packet, Time now) {
  StateReceiver::Arrival arrival;
  if (Error error = receiver_.receive(packet, arrival); error || !arrival.applied) return error;
  has_news_ = true;
  if (arrival.header.round_trip != 0) {
    round_trip_ = arrival.header.round_trip * kMillisecond;
    pacer_.sample(round_trip_, now);
  }
  if (!arrival.new_tick) return {};
  shown_.arrive(receiver_.tick(), arrival.missed, now);
  steps_.observe(arrival.header);
  if (arrival.header.has_input) step_tick_ = receiver_.tick() + (steering_.newest() - steering_.consumed());
  return {};
}

void Session::advance(Time now) {
  shown_.advance(now);
  replicas_->step_phase = steps_.phase(now);
  replicas_->show({now, shown_.shown(), shown_.send_interval(), static_cast<double>(tick_rate_)});
}

double Session::shown_time() const {
  return replicas_->interpolation ? shown_.shown() : static_cast<double>(receiver_.tick());
}

bool Session::next_step(Time now, rep_step& step) {
  end_step(now);
  const float dt = paused ? 0 : 1 / static_cast<float>(tick_rate_);
  if (replicas_->predictor.next_replay(steering_.consumed(), steering_.newest(), now, replayed_)) {
    stepping_ = Stepping::Replay;
    replicas_->replaying = true;
    steering_.begin_replay(replayed_);
    step = {step_tick_ - (steering_.newest() - replayed_), dt, true};
    return true;
  }
  if (!steps_.take_step(now)) return false;
  stepping_ = Stepping::New;
  replicas_->predictor.begin_step();
  replicas_->provisionals.begin_step();
  ++stats_->steps;
  step = {++step_tick_, dt, false};
  return true;
}

void Session::end_step(Time now) {
  const Stepping ended = std::exchange(stepping_, Stepping::No);
  if (ended == Stepping::No) return;
  if (ended == Stepping::Replay) {
    replicas_->replaying = false;
    steering_.end_replay();
  } else if (steering_.end_step()) {
    has_news_ = true;
  }
  replicas_->predictor.end_step(ended == Stepping::Replay ? replayed_ : steering_.newest());
  replicas_->step_phase = steps_.phase(now);
}

void Session::resync(std::uint32_t slot) {
  receiver_.want_full(slot);
  has_news_ = true;
}

Bytes Session::ack(AckCodec& codec, Time now, ClampWarnings& clamp_warnings) {
  if (!pacer_.allows(now) || (!std::exchange(has_news_, false) && now < reply_at_)) return {};
  reply_at_ = now + kHeartbeat;
  receiver_.fill(ack_);
  for (std::uint32_t frames = kMaxFrames;; frames = ack_.frame_count / 2) {
    steering_.fill(ack_, frames);
    const Bytes packet = codec.write(ack_);
    if (packet.size() <= kMaxPacket) {
      pacer_.spend(packet.size(), ack_.frame_count * kSecond / tick_rate_, now);
      return packet;
    }
    if (ack_.frame_count == 1) clamp_warnings.warn_once("one step's inputs do not fit a packet, so they are not sent");
  }
}

}  // namespace replicate::impl
