// The part of a client that exists only while it is joined, from the host's Welcome to the end of the connection. It
// lasts through a resume.
//
// It ties the incoming state to the client's two clocks, runs the steps, and builds the AckPackets. In each frame
// rep_client calls `receive_state` for each state packet, then `advance`, then `next_step` until it is false, and last
// `ack`.
#pragma once

#include "client/connection/ack_pacer.h"
#include "client/interpolation/interpolation_clock.h"
#include "client/messages/effect_assembler.h"
#include "client/prediction/input_buffer.h"
#include "client/prediction/input_clock.h"
#include "client/replicas/state_receiver.h"
#include "codec/message/envelope.h"

namespace replicate::impl {

class ReplicationSession {
 public:
  ReplicationSession(const Schema& schema, const envelope::Welcome& welcome, std::unique_ptr<StateReader> reader,
                     std::unique_ptr<AckCodec> ack_codec, Replicas& replicas, const rep_client_config& config,
                     rep_client_stats& stats, Time now);

  // Applies a state packet, and feeds its timing to the clocks.
  Error receive_state(Bytes packet, Time now);
  // The connection has resumed on a new link, and the host is at `tick`.
  void resume(rep_tick tick) { receiver_.skip_towards(tick); }
  // Moves the shown timeline on to `now`.
  void advance(Time now);

  // Ends the step in progress, and begins the next if one is due. Replayed steps come before new ones.
  bool next_step(Time now, rep_step& step);
  // Records the inputs and the predicted state of the step in progress. Does nothing if there is none.
  void end_step(Time now);

  // The low bits of the input frame that a message goes with if it is sent now, or nothing if it goes with none.
  std::optional<std::uint16_t> frame_for_message(Time now) const;

  // Asks the host for a full update of the object in this slot.
  void resync(std::uint32_t slot);
  // Returns this frame's encoded AckPacket, or nothing if none is due.
  Bytes ack(Time now, std::size_t max_datagram, MisuseWarnings& warnings);

  rep_connection id() const { return id_; }
  WireLevel level() const { return level_; }
  std::uint32_t tick_rate() const { return tick_rate_; }
  const StateReceiver& receiver() const { return receiver_; }
  InputBuffer& input_buffer() { return input_buffer_; }
  Time round_trip() const { return round_trip_; }
  // The host's tick that is being shown, with its fraction.
  double shown_time() const;
  // An estimate of the host's present tick: the tick that is arriving, plus half a round trip.
  double host_time(Time now) const {
    return interpolation_clock_.arriving(now) + interpolation_clock_.ticks(round_trip_ / 2);
  }
  // How far the shown time is behind the state that is arriving.
  Time interpolation_delay(Time now) const {
    return std::max<Time>(0, interpolation_clock_.span(interpolation_clock_.arriving(now) - shown_time()));
  }
  // Limits a message's tick to a second beyond the newest state. The playout queue is first in, first out, so a message
  // with a tick far in the future would hold up everything behind it.
  rep_tick clamp_tick(rep_tick tick) const { return std::min(tick, receiver_.tick() + tick_rate_); }

  ReplayWindow effects;  // The effects that have arrived, by their tickets or the numbers of their batches.
  EffectAssembler large_effects;
  float progress = 0;  // How much of the loading is done, from 0 to 1.
  bool paused = false;
  envelope::Travel last_travel;  // It is all zero until the client travels.
  bool owes_echo = false;        // The host has yet to be sent that back.

 private:
  enum class StepKind : std::uint8_t { None, New, Replay };

  // An AckPacket has two halves: the acknowledgements with the resyncs, and the inputs.
  struct AckHalf {
    bool changed = false;        // It has something new to tell the host.
    Time repeat_at = INT64_MIN;  // From then on, the next AckPacket carries it even with nothing new.
  };

  bool predicts() const { return replicas_->level_2() && !replicas_->predictor.list().all().empty(); }
  // The frames go on for a while after the last predicted object, so that the next finds the input clock in step.
  bool needs_frames(Time now) const { return predicts() || now - 2 * kSecond < predicted_at_; }
  // Whether the AckPacket that is being made should carry this half.
  bool take_if_due(AckHalf& half, Time now) const;

  rep_connection id_;
  WireLevel level_;
  std::uint32_t tick_rate_;
  Replicas* replicas_;
  rep_client_stats* stats_;
  InputBuffer input_buffer_;
  StateReceiver receiver_;
  InterpolationClock interpolation_clock_;
  InputClock input_clock_;
  rep_tick step_tick_;  // The tick in which the host should consume the newest step's inputs.
  StepKind current_step_ = StepKind::None;
  std::uint32_t replayed_ = 0;  // The input frame that is being replayed.
  AckHalf acks_;
  AckHalf inputs_;
  // The frames that have begun since the game last asked for a step, up to the number at which it has skipped a whole
  // one.
  static constexpr unsigned kLeftOffStepping = 2;
  unsigned frames_without_steps_ = kLeftOffStepping;
  Time predicted_at_ = INT64_MIN;  // The last frame that began with a predicted object.
  Time heartbeat_at_ = INT64_MIN;  // When an AckPacket is due even with nothing new.
  Time round_trip_ = 0;            // As the host measures and reports it.
  std::unique_ptr<AckCodec> ack_codec_;
  AckPacket ack_;
  AckPacer ack_pacer_;
};

}  // namespace replicate::impl
