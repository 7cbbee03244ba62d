// Checks every object in every frame that one player draws.
//
// An object's discrete fields must be those of one tick, and its smooth fields must lie on the straight way from that
// tick's values to those of a later tick that has arrived. Only a late update excuses an error. The object is then
// extrapolated or held, and what was wrong is eased out afterwards. So each object has a *slack*: the most that a late
// update can have put it out, at top speed. The slack decays as the easing does, and a teleport ends it.
#pragma once

#include <replicate/client.h>

#include "sim/property/one_moment/track.h"

namespace one_moment {

class Screen {
 public:
  Screen(Model& model, const rep::Client& client, std::size_t player)
      : model_(&model), client_(&client), player_(player) {}

  // Every look at the shown timeline must go through this, because only a frame's first tells of an extrapolation.
  const Body* shown(rep_id id);
  const Body* latest(rep_id id) const;
  // The object has vanished, and owes nothing to its earlier frames if it comes back.
  void forget(rep_id id) { tracks_.erase(id); }
  // Call this at the end of each frame.
  void check();
  // The objects of the last frame that were drawn between two updates with no slack.
  std::map<rep_id, Body> settled_objects() const;

 private:
  void begin_frame(rep_id id, const Body& body);
  void check_discrete_fields(rep_id id, const Track& track);
  void check_smooth_fields(rep_id id, Track& track);
  void check_switch(rep_id id, const Track& track);
  void check_boarding(rep_id id, Track& track);
  double passed() const { return model_->ticks(model_->now - last_frame_at_); }
  double reach_of(const Biography& biography, const Frame& frame) const;

  Model* model_;
  const rep::Client* client_;
  std::size_t player_;
  std::map<rep_id, Track> tracks_;
  std::map<rep_id, rep::Time> extrapolated_at_;
  rep::Time last_frame_at_ = {};
};

}  // namespace one_moment
