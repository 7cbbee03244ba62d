// Spaces 1 to 3 each hold a ring of bats round the origin, ten for each unit of the space's number, and a moon is in
// all spaces. Whenever a client joins, every client goes one space deeper.
#include <cmath>
#include <cstdint>

#include <replicate/module.h>

#include "caves.net.h"

namespace {

namespace net = caves::net;
namespace rep = replicate;

class Caves {
 public:
  Caves(rep::World world, rep::ModuleContext /*context*/) : world_(world) {
    world_.spawn(net::Moon{.at = {0, 40}}, {.space = rep::all_spaces});
    for (std::uint32_t space = 1; space <= 3; ++space) {
      for (std::uint32_t i = 0; i < 10 * space; ++i) {
        const auto angle = static_cast<float>(i);
        world_.spawn(net::Bat{.at = {20 * std::cos(angle), 20 * std::sin(angle)}}, {.space = rep::Space{space}});
      }
    }
  }

  void step(rep::Step /*step*/) { net::dispatch(world_, *this); }

  void on(rep::Joined joined) {
    world_.spawn(net::Caver{}, {.owner = joined.connection, .view_radius = 30});
    for (const rep::Connection each : world_.connections()) world_.travel(each, {world_.space(each).id + 1});
  }

 private:
  rep::World world_;
};

}  // namespace

REPLICATE_MODULE(net::schema(), Caves)
