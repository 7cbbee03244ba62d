#pragma once

#include <deque>

#include "client/prediction/predicted_list.h"
#include "client/replicas/replica_table.h"

namespace replicate::impl {

// Runs the client's own objects ahead of the host. It remembers their state after each input frame, and when the host's
// state after a frame differs, goes back to that and has the later frames replayed.
class Predictor {
 public:
  struct Object : PredictedObject {
    std::deque<ObjectState> history = {};  // After frame `first`, and each one since.
    std::uint32_t first = 0;
    bool confirmed = false;        // The host has consumed one of its frames, so a difference is a misprediction.
    ObjectState uncorrected = {};  // During a replay, where it stood before.
    bool teleported = false;
  };

  Predictor(ObjectStatePool& pool, rep_client_stats& stats) : pool_(&pool), stats_(&stats) {}

  // An update has been applied to `latest`, and is the host's state after frame `consumed`.
  void receive(const ReplicaTable& latest, const Update& update, rep_id id, std::uint32_t consumed);

  // The next frame to replay, if any is left up to `newest`.
  bool next_replay(std::uint32_t consumed, std::uint32_t newest, Time now, std::uint32_t& frame);
  void begin_step();
  // `frame` is the one that the step ran, or without one, the last made.
  void end_step(std::uint32_t frame);

  PredictedList<Object>& list() { return objects_; }
  Object* find(rep_id id) { return objects_.find(id); }

 private:
  ObjectState with_predicted(const ObjectState& rest, const ObjectState& predicted);
  static void record(Object& object, std::uint32_t frame, ObjectState state);
  void rewind(std::uint32_t frame);
  void finish_replay(Time now);

  ObjectStatePool* pool_;
  rep_client_stats* stats_;
  PredictedList<Object> objects_;
  bool must_rewind_ = false;
  bool replaying_ = false;
  std::uint32_t replayed_ = 0;
};

}  // namespace replicate::impl
