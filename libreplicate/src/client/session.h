#pragma once

#include "client/clock.h"
#include "client/reply_pacer.h"
#include "client/state_receiver.h"
#include "client/steering.h"
#include "codec/message/envelope.h"

namespace replicate::impl {

// What a client has from the Welcome to the end of the connection: state coming in, steps, and replies going out.
class Session {
 public:
  Session(const Schema& schema, const envelope::Welcome& welcome, std::unique_ptr<StateReader> reader,
          Replicas& replicas, const rep_client_config& config, rep_client_stats& stats, Time now);

  Error receive_state(Bytes packet, Time now);
  void resume(rep_tick tick) { receiver_.skip_towards(tick); }
  // Once a frame, after its packets.
  void advance(Time now);

  bool next_step(Time now, rep_step& step);
  void end_step(Time now);

  void resync(std::uint32_t slot);
  // Empty if none is due.
  Bytes ack(AckCodec& codec, Time now, ClampWarnings& clamp_warnings);

  rep_connection id() const { return id_; }
  std::uint32_t tick_rate() const { return tick_rate_; }
  const StateReceiver& receiver() const { return receiver_; }
  Steering& steering() { return steering_; }
  Time round_trip() const { return round_trip_; }
  // In ticks.
  double shown_time() const;
  double host_time(Time now) const { return shown_.arriving(now) + shown_.ticks(round_trip_ / 2); }
  Time interpolation_delay(Time now) const {
    return std::max<Time>(0, shown_.span(shown_.arriving(now) - shown_time()));
  }
  // A message's tick, unless that is so far ahead that it would hold up the shown timeline.
  rep_tick plausible(rep_tick tick) const { return std::min(tick, receiver_.tick() + tick_rate_); }

  ReplayWindow effects;
  float progress = 0;
  bool paused = false;

 private:
  enum class Stepping : std::uint8_t { No, New, Replay };

  rep_connection id_;
  std::uint32_t tick_rate_;
  Replicas* replicas_;
  rep_client_stats* stats_;
  Steering steering_;
  StateReceiver receiver_;
  ShownClock shown_;
  StepClock steps_;
  rep_tick step_tick_;  // Of the newest step.
  Stepping stepping_ = Stepping::No;
  std::uint32_t replayed_ = 0;
  bool has_news_ = false;
  Time reply_at_ = INT64_MIN;
  Time round_trip_ = 0;
  AckPacket ack_;
  ReplyPacer pacer_;
};

}  // namespace replicate::impl
