// Checks that objects that belong together are drawn at one time: a child with its parent, and the members of a group.
// Screen makes one for each frame, once it has checked the objects singly.
#pragma once

#include "sim/property/one_moment/track.h"

namespace one_moment {

class Companions {
 public:
  // `passed` is the ticks since the last frame.
  Companions(Model& model, std::map<rep_id, Track>& tracks, std::size_t player, double shown_time, double passed)
      : model_(&model), tracks_(&tracks), player_(player), shown_time_(shown_time), passed_(passed) {}

  void check();

 private:
  void check_parents_time(rep_id id, Track& track);
  bool set_off_together(rep_id id, const Track& track, const Track& parents) const;
  void check_group(rep_id id, const Track& track);
  bool is_regrouping(const Biography& biography) const { return model_->is_regrouping(biography, shown_time_); }

  Model* model_;
  std::map<rep_id, Track>* tracks_;
  std::size_t player_;
  double shown_time_;
  double passed_;
};

}  // namespace one_moment
