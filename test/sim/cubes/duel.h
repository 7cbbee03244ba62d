// A match in which one player can kill another, for the tests of what is shown afterwards.
#pragma once

#include <stdexcept>

#include "match.h"

namespace cubes {

// Ann stands on a beach. It has no things to stray into her shots, though the rest of the island has its own.
class Duel : public Match {
 public:
  explicit Duel(const Options& options = {}, const rep::Schema& schema = net::schema()) : Match(options, schema) {
    for (auto [id, thing] : world.all<net::Thing>()) {
      if (std::hypot(thing.home.x - spot.x, thing.home.y - spot.y) < 12) world.destroy(id);
    }
    world.edit(ann.player())->at = spot;
  }

  // Puts the victim four metres in front of Ann, who then shoots it dead. Returns when Ann has heard the outcome.
  void kill(rep::Id<net::Player> victim, float seconds_before = 1) {
    net::Player& player = *world.edit(victim);
    player.at = {spot.x + 4, spot.y, spot.z};
    player.health = 1;
    run(seconds_before);
    ask(ann, net::Fire{.controller = ann.controller});
    if (!world.find(victim)->dead) throw std::runtime_error("the victim survived");
  }

  const net::Position spot = middle_of_floor(find_beach(game.level()));
  Guest& ann = play("Ann");
};

}  // namespace cubes
