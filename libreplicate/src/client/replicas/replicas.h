#pragma once

#include "client/interpolation/playout_queue.h"
#include "client/prediction/predicted_spawns.h"
#include "client/prediction/predictor.h"
#include "codec/message/envelope.h"

namespace replicate::impl {

// A client's objects on all three timelines, under one id.
class Replicas {
 public:
  // A loop's place. Each timeline is the objects of a shelf or of the predictor, and then the predicted spawns.
  struct Cursor {
    rep_timeline timeline = REP_TIMELINE_LATEST;
    std::uint32_t first_type = 0;
    std::uint32_t end_type = 0;
    std::uint32_t type = 0;
    std::uint32_t next = 0;
    std::uint32_t spawns = 0;  // How many there were at the start.
    bool owned_only = false;
    bool in_spawns = false;  // The loop has reached them, and `next` counts from the first.
  };

  Replicas(const std::vector<TypeCodec>& type_codecs, rep_client_stats& stats, Log log);

  // Takes an update that makes sense for `latest`, made in this tick after that input frame.
  void apply(Update&& update, rep_tick tick, std::uint32_t consumed);
  // Moves the shown timeline on.
  void show(const RenderTime& render_time);
  // Every replica vanishes.
  void clear(rep_tick tick);

  // `world` is where objects without an image are read.
  void* find(rep_timeline on, rep_id id, rep_type type, const SharedWorld* world);
  void* next(Cursor& cursor, rep_id& id, rep_type& key, const SharedWorld* world);
  // The objects with history that are shown later than the rest.
  std::vector<envelope::Lag> lags() const;

  ObjectStatePool pool;
  NoticeQueue notices;
  ReplicaTable latest;
  PredictedSpawns predicted_spawns;
  PlayoutQueue playout;
  Predictor predictor;
  bool prediction = true;
  bool interpolation = true;
  bool replaying = false;
  double step_phase = 0;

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
