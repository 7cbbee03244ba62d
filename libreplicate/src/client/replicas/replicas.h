// A client's objects. The game can read each one, by the same id, on up to three timelines:
//
//   latest     The newest state that has arrived. Deltas are applied to it. It is a ReplicaTable.
//   shown      What to draw. Other players' objects are interpolated a little in the past, by PlayoutQueue. The
//              client's own objects are taken from the predicted timeline and smoothed.
//   predicted  The client's own objects, which the game simulates ahead of the host. They are in Predictor and
//              PredictedSpawns.
//
// While the client receives, `apply` hands each update to all three, and then `show` moves the shown timeline on. For
// the rest of the frame the game reads through `find` and `next`.
#pragma once

#include "client/interpolation/playout_queue.h"
#include "client/prediction/predicted_spawns.h"
#include "client/prediction/predictor.h"
#include "codec/message/envelope.h"

namespace replicate::impl {

class Replicas {
 public:
  // The position of one of the game's loops over objects. A loop visits the objects of a ReplicaTable, or those of the
  // predictor, and then the predicted spawns. The latest timeline has no predicted spawns.
  struct Cursor {
    rep_timeline timeline = REP_TIMELINE_LATEST;
    std::uint32_t first_type = 0;  // The loop covers the types with indices from this to before `end_type`.
    std::uint32_t end_type = 0;
    std::uint32_t type = 0;    // The type that the loop has reached.
    std::uint32_t next = 0;    // The position in the list that is being visited.
    std::uint32_t spawns = 0;  // The number of predicted spawns when the loop began. It skips later ones.
    bool owned_only = false;
    bool in_spawns = false;  // The loop has reached the predicted spawns.
  };

  Replicas(const std::vector<TypeCodec>& type_codecs, rep_client_stats& stats, Log log);

  // Applies an update that StateReceiver has checked against `latest`. The host made it in `tick`, after it had
  // consumed the client's input frame `consumed`.
  void apply(Update&& update, rep_tick tick, std::uint32_t consumed);
  // Moves the shown timeline on, and replaces or expires predicted spawns.
  void show(const RenderTime& render_time);
  // Removes every object, with a Vanished notice for each, because the connection has ended.
  void clear(rep_tick tick);

  // Returns the object's struct, or null if the object is not on that timeline or not of that type. Type 0 matches any.
  // A client that reads in place has no ObjectStates, and its objects are found in `world`.
  void* find(rep_timeline on, rep_id id, rep_type type, const SharedWorld* world);
  // Moves the cursor to the next object and returns its struct, or null at the end.
  void* next(Cursor& cursor, rep_id& id, rep_type& key, const SharedWorld* world);
  // The objects that the host can rewind and that are shown later than the rest. See PlayoutQueue::lags.
  std::vector<envelope::Lag> lags() const;

  ObjectStatePool pool;
  NoticeQueue notices;
  ReplicaTable latest;
  PredictedSpawns predicted_spawns;
  PlayoutQueue playout;
  Predictor predictor;
  bool prediction = true;
  bool interpolation = true;
  bool replaying = false;  // The step in progress is a replay.
  double step_phase = 0;   // How far this frame is from the last step to the next, from 0 to 1.

 private:
  void* value_of(rep_timeline on, std::uint32_t slot, const SharedWorld* world);
  void* value_of(rep_timeline on, PredictedObject& object) const;
  void* next_predicted(Cursor& cursor, rep_id& id, rep_type& key);
  const ReplicaTable& table(rep_timeline on) const { return on == REP_TIMELINE_SHOWN ? playout.table() : latest; }

  const std::vector<TypeCodec>* type_codecs_;
  rep_client_stats* stats_;
  RenderTime render_time_;
};

}  // namespace replicate::impl
