// The host's side of Arena. The dedicated server loads it as a module, and a game against bots calls it directly.
#pragma once

#include <replicate/world.h>

#include "physics.h"

namespace arena {

class Game {
 public:
  static constexpr rep::HostConfig config{.tick_rate = 60, .max_connections = kMostPlayers};

  Game(rep::World world, std::size_t crates);

  void step(rep::Step step);
  void on(rep::Joined joined);

 private:
  rep::World world_;
  Physics physics_;
};

}  // namespace arena
