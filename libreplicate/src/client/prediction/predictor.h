// Client-side prediction and reconciliation, for the objects that the client owns and that have `predicted` fields.
//
// The game simulates these objects in each step, without waiting for the host. The predictor remembers their state
// after each input frame. Every update from the host says which input frame the host had consumed, so the predictor can
// compare the update with what it remembered for that frame. If they differ, it rewinds the objects to that frame, with
// the host's state, and has the game replay the later frames. An ErrorSmoother hides the jump that results.
//
// `receive` runs for each update while the client receives. ReplicationSession calls the rest from `next_step`.
#pragma once

#include <deque>

#include "client/prediction/predicted_list.h"
#include "client/replicas/replica_table.h"

namespace replicate::impl {

class Predictor {
 public:
  struct Object : PredictedObject {
    std::deque<ObjectState> history = {};  // The state after input frame `first`, and after each one since.
    std::uint32_t first = 0;
    // The host's last update was for a frame that this object had predicted. Only then does the next difference count
    // as a correction in the statistics.
    bool confirmed = false;
    ObjectState uncorrected = {};  // During a replay, the state from before the rewind.
    bool teleported = false;       // The correction is a teleport, which must not be smoothed.
  };

  Predictor(ObjectStatePool& pool, rep_client_stats& stats) : pool_(&pool), stats_(&stats) {}

  // Checks an update that has just been applied to `latest`. The update is the host's state after input frame
  // `consumed`. This also starts or stops predicting the object, as the client gains or loses it.
  void receive(const ReplicaTable& latest, const Update& update, rep_id id, std::uint32_t consumed);

  // Rewinds if an update called for it, and sets `frame` to the next input frame to replay. Returns false once the
  // frames up to `newest` have been replayed, or if there is no replay.
  bool next_replay(std::uint32_t consumed, std::uint32_t newest, Time now, std::uint32_t& frame);
  // Call this before a new step, but not before a replayed one.
  void begin_step();
  // Remembers the objects' state after a step. `frame` is the input frame that the step ran. For a step that made no
  // input frame, it is the last one made.
  void end_step(std::uint32_t frame);

  PredictedList<Object>& list() { return objects_; }
  Object* find(rep_id id) { return objects_.find(id); }

 private:
  // Returns a copy of `rest` that has the predicted variables of `predicted`.
  ObjectState with_predicted(const ObjectState& rest, const ObjectState& predicted);
  // Stores the state after `frame` in the history. A frame that does not adjoin the history starts a new one.
  static void record(Object& object, std::uint32_t frame, ObjectState state);
  void rewind(std::uint32_t frame);
  void finish_replay(Time now);

  ObjectStatePool* pool_;
  rep_client_stats* stats_;
  PredictedList<Object> objects_;
  bool must_rewind_ = false;
  bool replaying_ = false;
  std::uint32_t replayed_ = 0;  // The last input frame that the replay has handed out.
};

}  // namespace replicate::impl
