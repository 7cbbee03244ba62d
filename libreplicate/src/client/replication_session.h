#pragma once

#include "client/connection/ack_pacer.h"
#include "client/interpolation/interpolation_clock.h"
#include "client/prediction/input_buffer.h"
#include "client/prediction/input_clock.h"
#include "client/replicas/state_receiver.h"
#include "codec/message/envelope.h"

namespace replicate::impl {

// What a client has from the Welcome to the end of the connection: state coming in, steps, and replies going out.
class ReplicationSession {
 public:
  ReplicationSession(const Schema& schema, const envelope::Welcome& welcome, std::unique_ptr<StateReader> reader,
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
  InputBuffer& input_buffer() { return input_buffer_; }
  Time round_trip() const { return round_trip_; }
  // In ticks.
  double shown_time() const;
  double host_time(Time now) const {
    return interpolation_clock_.arriving(now) + interpolation_clock_.ticks(round_trip_ / 2);
  }
  Time interpolation_delay(Time now) const {
    return std::max<Time>(0, interpolation_clock_.span(interpolation_clock_.arriving(now) - shown_time()));
  }
  // A message's tick, unless that is so far ahead that it would hold up the shown timeline.
  rep_tick clamp_tick(rep_tick tick) const { return std::min(tick, receiver_.tick() + tick_rate_); }

  ReplayWindow effects;
  float progress = 0;
  bool paused = false;

 private:
  enum class StepKind : std::uint8_t { None, New, Replay };

  rep_connection id_;
  std::uint32_t tick_rate_;
  Replicas* replicas_;
  rep_client_stats* stats_;
  InputBuffer input_buffer_;
  StateReceiver receiver_;
  InterpolationClock interpolation_clock_;
  InputClock input_clock_;
  rep_tick step_tick_;  // Of the newest step.
  StepKind current_step_ = StepKind::None;
  std::uint32_t replayed_ = 0;
  bool ack_due_ = false;
  Time heartbeat_at_ = INT64_MIN;
  Time round_trip_ = 0;
  AckPacket ack_;
  AckPacer ack_pacer_;
};

}  // namespace replicate::impl
