// Client-side prediction and reconciliation, for the objects with `predicted` fields that the client owns or has chosen
// to predict.
//
// The game simulates these objects in each step, without waiting for the host. The predictor remembers their state
// after each input frame. Every update from the host says which input frame the host had consumed, so the predictor can
// compare the update with what it remembered for that frame. If they differ, it rolls all the objects back to the
// newest frame for which it has the host's state of them all, and has the game replay the later frames. They go back
// together because the game steps them together, and they may affect each other. An ErrorSmoother hides the jump that
// results.
//
// `receive` runs for each update while the client receives. ReplicationSession calls the rest from `next_step`.
#pragma once

#include "client/prediction/corrections.h"
#include "client/prediction/predicted_list.h"
#include "client/prediction/prediction_history.h"
#include "client/prediction/shared_inputs.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

// When the host made a state packet.
struct HostMoment {
  rep_tick tick = 0;
  std::uint32_t frame = 0;  // The last of this client's input frames that it had consumed.
  bool flowing = false;     // It was consuming one in each tick, so the tick's state is the result of that frame.
};

class Predictor {
 public:
  struct Object : PredictedObject {
    PredictionHistory history;
    std::uint32_t host_frame = 0;  // The newest frame for which the history has the host's state.
    SharedInputs inputs = {};
    bool chosen = false;  // The game has asked for it to be predicted, whether or not the client owns it.
    // It has not been replayed up to the present yet, so it is still drawn on the interpolated timeline.
    bool entering = true;
    // The host's last update was for a frame that this object had predicted. Only then does the next difference count
    // as a correction.
    bool confirmed = false;
    bool snaps = false;            // The correction involves a teleport, and must not be smoothed.
    bool reattached = false;       // The host has given it another parent since the last replay.
    ObjectState uncorrected = {};  // During a replay, the state from before the rollback.
  };

  Predictor(ObjectStatePool& pool, Corrections& corrections) : pool_(&pool), corrections_(&corrections) {}

  // Forgets everything, for a connection that begins or ends. `exact` says that the host keeps the remainders of an
  // owner's values.
  void reset(std::uint32_t tick_rate, bool exact);
  void note_packet(const HostMoment& moment) { host_ = moment; }
  // Starts to predict an object from the state that the host gave it in this tick.
  Object& add(rep_id id, const ObjectState& state, rep_tick tick);
  // Checks the host's state of an object against the prediction.
  void receive(Object& object, const Update& update, FieldAccess access, const HostMoment& moment, bool appeared);

  // While prediction is off, the objects simply take each state from the host, and no step is replayed.
  bool enabled() const { return enabled_; }
  void set_enabled(bool enabled);

  // Lets the next call of `next_replay` roll back. Call it once a frame, so that replayed steps come before new ones.
  void begin_frame() { may_roll_back_ = true; }
  // Rolls back if that is called for, and sets `frame` to the next input frame to replay. Returns false once the frames
  // up to the newest have been replayed, or if there is no replay.
  bool next_replay(Time now, std::uint32_t& frame);
  // The entering objects that a replay has brought up to the present since the last call.
  std::vector<rep_id> take_entered() { return std::exchange(entered_, {}); }
  // Call this before a new step, but not before a replayed one.
  void begin_step();
  // Remembers the objects' state after a step. `frame` is the input frame that the step ran. For a step that made no
  // input frame, it is the last one made.
  void end_step(std::uint32_t frame);
  // The struct of another's input for the step in progress, or null if the object is not predicted or not of that
  // input.
  const void* shared_input(rep_id id, const Type& type);

  PredictedList<Object>& list() { return objects_; }
  Object* find(rep_id id) { return objects_.find(id); }

  // As in rep_correction_config.
  Time ease_time = kDefaultEaseTime;
  float snap_distance = 0;
  static constexpr Time kDefaultEaseTime = 100 * kMillisecond;

 private:
  std::uint32_t oldest_frame() const;
  void receive_inputs(Object& object, const Update& update, std::uint32_t frame);
  std::uint32_t common_frame();
  void roll_back();
  void finish_replay(Object& object, Time now);

  ObjectStatePool* pool_;
  Corrections* corrections_;
  PredictedList<Object> objects_;
  bool enabled_ = true;
  bool exact_ = false;
  std::uint32_t frames_back_ = 0;  // A rollback goes at most this far behind the frame that the host has consumed.
  HostMoment host_;                // Of the newest packet.
  std::uint32_t newest_ = 0;       // The last input frame that was made.
  bool must_roll_back_ = false;
  bool may_roll_back_ = false;
  bool replaying_ = false;
  std::uint32_t replayed_ = 0;  // The last input frame that the replay has handed out.
  std::vector<rep_id> entered_;
  std::vector<Word> words_;  // Scratch.
};

}  // namespace replicate::impl
