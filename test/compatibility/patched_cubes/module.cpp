// Cubes with a patch that uses all that its schema has gained: things age, the wind changes, and there is a wolf.
#include <replicate/module.h>

#include "game.h"

namespace cubes {
namespace {

class PatchedGame : public Game {
 public:
  PatchedGame(rep::World world, rep::ModuleContext /*context*/)
      : Game(world, {.modifications = 2000}), world_(world), almanac_(world.spawn(net::Almanac{})) {
    world.show(world.spawn(net::Thing{.at = {1, 1, 40}, .species = net::Species::Wolf}));
  }

  void step(rep::Step step) {
    Game::step(step);
    if (step.dt == 0) return;
    ++world_.edit(almanac_)->wind;
    for (const auto& [id, thing] : world_.edit_all<net::Thing>()) ++thing.age;
  }

 private:
  rep::World world_;
  rep::Id<net::Almanac> almanac_;
};

}  // namespace
}  // namespace cubes

REPLICATE_MODULE(cubes::net::schema(), cubes::PatchedGame)
