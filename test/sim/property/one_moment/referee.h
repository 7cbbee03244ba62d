// Checks every request and command that the host handles: that it comes with its input, and that a rewind gives what
// its sender was shown.
#pragma once

#include <replicate/world.h>

#include "sim/property/one_moment/model.h"

namespace one_moment {

class Referee {
 public:
  Referee(Model& model, rep::World world) : model_(&model), world_(world) {}

  // Call this at the start of each step.
  void handle_messages();

 private:
  void check_input(const SentShot& shot);
  bool can_rewind(const SentShot& shot, rep_id id) const;
  void check_rewinds(const rep_world_notice& notice, const SentShot& shot);

  Model* model_;
  rep::World world_;
  std::map<rep_id, std::uint32_t> consumed_;  // The serial number of each pawn's newest input so far.
};

}  // namespace one_moment
