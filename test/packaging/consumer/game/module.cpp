// Lifts a ball by a metre a step, and stops the server at three.
#include <replicate/module.h>

#include "minimal.net.h"

namespace {

struct Game {
  replicate::World world;
  replicate::ModuleContext context;
  replicate::Id<minimal::net::Ball> ball = world.spawn(minimal::net::Ball{});

  Game(replicate::World its_world, replicate::ModuleContext its_context) : world(its_world), context(its_context) {}

  void step(replicate::Step /*step*/) {
    if (++world.edit(ball)->height >= 3) context.stop();
  }
};

}  // namespace

REPLICATE_MODULE(minimal::net::schema(), Game)
