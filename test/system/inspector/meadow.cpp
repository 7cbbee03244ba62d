// A world of 100,000 objects in x and z, of which one in twenty sways. Each client gets a walker that stands still.
// With an argument, it stops at that tick.
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include <replicate/module.h>

#include "meadow.net.h"

namespace {

namespace net = meadow::net;
namespace rep = replicate;

class Meadow {
 public:
  static constexpr rep::HostConfig config{.max_connections = 1000, .send_rate = 5, .axes = rep::Axes::XZ};

  Meadow(rep::World world, rep::ModuleContext context) : world_(world), context_(context) {
    if (!context.arguments().empty()) last_tick_ = std::stoull(context.arguments()[0]);
    world_.spawn(net::Weather{.seed = std::numeric_limits<std::uint64_t>::max()});
    for (int i = 0; i < 100'000; ++i) {
      const rep::Id<net::Grass> id = world_.spawn(net::Grass{.at = somewhere()});
      if (i % 20 == 0) swaying_.push_back(id);
    }
  }

  void step(rep::Step step) {
    net::dispatch(world_, *this);
    const float sway = step.dt * std::sin(static_cast<float>(step.tick) / 30);
    for (const rep::Id<net::Grass> id : swaying_) world_.edit(id)->at.x += sway;
    if (step.tick == last_tick_) context_.stop();
  }

  void on(rep::Joined joined) {
    world_.spawn(net::Walker{.at = somewhere()}, {.owner = joined.connection, .view_radius = 100});
  }

  void on(const rep::Left&) {}

 private:
  float anywhere() { return std::uniform_real_distribution<float>(-2000, 2000)(random_); }
  net::Point somewhere() { return {anywhere(), 0, anywhere()}; }

  rep::World world_;
  rep::ModuleContext context_;
  rep::Tick last_tick_ = 0;
  std::mt19937 random_{1};
  std::vector<rep::Id<net::Grass>> swaying_;
};

}  // namespace

REPLICATE_MODULE(net::schema(), Meadow)
