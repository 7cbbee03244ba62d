// One client's game, with its link and its frame rate. It steers its pawn, predicts other pawns at random, and sends
// requests and commands. Screen and Handlers check what it sees.
#pragma once

#include <replicate/simulator.h>

#include "sim/property/one_moment/handlers.h"
#include "support/random.h"

namespace one_moment {

class Player {
 public:
  Player(Model& model, std::size_t index, const rep::Endpoint& host, std::uint64_t seed, std::uint32_t wire_level);

  rep::Connection connection() const { return client_.connection(); }
  rep::Time next_frame_at() const { return next_frame_at_; }
  void give(rep_id pawn) { pawn_ = pawn; }
  void play_frame();
  // From here on the link is clean, and the player only watches.
  void calm_down();
  void check_end() { handlers_.check_end(); }

 private:
  rep::LinkConditions random_conditions();
  void switch_a_pawn();
  void step(const rep::Step& step);

  Model* model_;
  std::size_t index_;
  support::TestRandom random_;
  rep::SimulatedLink link_;
  rep::Client client_;
  Screen screen_;
  Handlers handlers_;
  rep::Time frame_length_ = rep::Time(std::chrono::seconds(1)) / random_.one_of({17, 30, 60, 60, 144});
  rep::Time next_frame_at_ = {};
  rep_id pawn_ = 0;
  std::uint32_t input_ = 0;
  bool calm_ = false;
};

}  // namespace one_moment
