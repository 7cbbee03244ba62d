// A client's objects. The game can read each one, by the same id, on up to three timelines:
//
//   latest     The newest state that has arrived. Deltas are applied to it. It is a ReplicaTable.
//   shown      What to draw. Most objects are interpolated a little in the past, by PlayoutQueue. Those that the client
//              predicts are taken from the predicted timeline and smoothed.
//   predicted  The objects that the game simulates ahead of the host. They are in Predictor and PredictedSpawns.
//
// While the client receives, `apply` hands each update to all three, and then `show` moves the shown timeline on. For
// the rest of the frame the game reads through `find` and `next`, which are in replica_lookup.cpp.
#pragma once

#include <map>

#include "client/interpolation/playout_queue.h"
#include "client/interpolation/transitions.h"
#include "client/prediction/predicted_spawns.h"
#include "client/prediction/predictor.h"
#include "client/replicas/attached_poses.h"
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

  // `level_2` says that the client is sent values at wire level 2 or above.
  void join(const envelope::Welcome& welcome, bool level_2);
  bool level_2() const { return level_2_; }
  // Call this for each state packet, before its updates are applied.
  void note_packet(const HostMoment& moment);
  // Applies an update that StateReceiver has checked against `latest`.
  void apply(Update&& update, const HostMoment& moment);
  // Moves the shown timeline on, and replaces or expires predicted spawns.
  void show(const RenderTime& render_time);
  // Shows everything that is waiting and ends the predicted spawns, because the client has travelled.
  void leave_space();
  // Removes every object, with a Vanished notice for each, because the connection has ended or a playback seeks.
  void clear(rep_tick tick, rep_vanish_cause cause);

  // These three are as in c/client.h.
  void set_prediction(bool enabled);
  bool set_predicted(rep_id id, bool predicted);
  void teleport(rep_id id);
  // Takes some of the changes from `set_predicted` that the host has not been told of. Returns false if there are none.
  bool take_choices(envelope::Predict& predict);
  // As Predictor::next_replay. When the replay is over, it starts to draw the objects that it has brought up to date.
  bool next_replay(std::uint32_t& frame);

  // Returns the object's struct, or null if the object is not on that timeline or not of that type. Type 0 matches any.
  // A client that reads in place has no ObjectStates, and its objects are found in `world`.
  void* find(rep_timeline on, rep_id id, rep_type type, const SharedWorld* world);
  // Moves the cursor to the next object and returns its struct, or null at the end.
  void* next(Cursor& cursor, rep_id& id, rep_type& key, const SharedWorld* world);
  // The objects that the host can rewind and that are shown later than the rest. See ObjectTimelines::lags.
  std::vector<envelope::Lag> lags();

  ObjectStatePool pool;
  NoticeQueue notices;
  ReplicaTable latest;
  PredictedSpawns predicted_spawns;
  PlayoutQueue playout;
  Corrections corrections;
  Predictor predictor;
  bool interpolation = true;
  bool playing_back = false;  // The updates come from a recording, so not even the client's own objects are predicted.
  bool replaying = false;     // The step in progress is a replay.
  double step_phase = 0;      // How far this frame is from the last step to the next, from 0 to 1.

 private:
  // An object as it is drawn. Its `value` is null if there is none.
  struct Drawn {
    const TypeCodec* type_codec = nullptr;
    const void* value = nullptr;
    Time teleported_at = INT64_MIN;
  };

  // A predicted spawn whose match is appearing.
  struct Successor {
    rep_id id = 0;
    Buffer from;  // Where the spawn was drawn.
    Time span = 0;
  };

  void add_remainders(Update& update);
  void add_last_values(Update& removal, rep_tick tick);
  Predictor::Object& start_predicting(std::uint32_t slot, rep_id id, rep_tick tick);
  void stop_predicting(Predictor::Object& object);
  void appear(rep_id id);
  void replace_spawn(rep_id successor);
  template <class Switch>
  void ease_across(const Predictor::Object& object, double leads, Switch make_switch);

  // These three give an attached object relative to its parent.
  Drawn draw(PredictedObject& object) const;
  Drawn draw(std::uint32_t slot, const SharedWorld* world);
  Drawn find_drawn(rep_id id, const SharedWorld* world);
  // Returns the struct of a drawn object with its pose in the world. `depth` counts the descendants that are asking.
  void* place(rep_id id, const Drawn& drawn, const SharedWorld* world, unsigned depth = 0);
  void* latest_value(std::uint32_t slot, const SharedWorld* world) const;
  void* find_latest(rep_id id, rep_type type, const SharedWorld* world);
  void* next_predicted(Cursor& cursor, rep_id& id, rep_type& key, const SharedWorld* world);

  const std::vector<TypeCodec>* type_codecs_;
  rep_client_stats* stats_;
  bool level_2_ = false;
  RenderTime render_time_;
  rep_tick newest_tick_ = 0;
  Transitions transitions_;
  AttachedPoses attached_poses_;
  std::vector<Successor> successors_;  // Those of this frame.
  std::map<rep_id, bool> choices_;     // What `take_choices` has yet to give.
};

}  // namespace replicate::impl
