// The game of every scene but the mixed one. It copies a Workload into objects of one small type.
#include <vector>

#include "bench/games.h"
#include "bench/things.h"

namespace bench {
namespace {

namespace rep = replicate;

class ThingsGame final : public Game {
 public:
  ThingsGame(const Scene& scene, std::uint64_t seed, double idle)
      : scene_(scene), seed_(seed), idle_(idle), workload_(scene, seed) {}

  const rep::Schema& schema() const override { return net::schema(); }
  rep::AnyId avatar(std::uint32_t client) const override { return ids_[client]; }

  void populate(rep::World world) override {
    for (const Body& body : workload_.bodies()) ids_.push_back(world.spawn(thing_of(body)));
    for (const Body& body : distant_bodies(scene_, idle_, seed_)) world.spawn(thing_of(body));
  }

  void advance() override { workload_.advance(); }

  void write(rep::World world) override { write_things(world, workload_, scene_.movers, ids_); }

  void dispatch(rep::World world) const override { net::dispatch(world, *this); }

  std::uint64_t mismatches(const rep::Client& client, std::uint32_t avatar) const override {
    const std::vector<Body>& bodies = workload_.bodies();
    return mismatched_things(client, bodies, ids_, bodies[avatar], scene_.radius);
  }

  void observe(const rep::Client& client, std::uint32_t avatar, Staleness& staleness) const override {
    const std::vector<Body>& bodies = workload_.bodies();
    for (std::uint32_t i = 0; i < scene_.movers; ++i) {
      const net::Thing* replica = client.latest(ids_[i]);
      staleness.observe(i, ids_[i].bits, bodies[i], bodies[avatar], replica != nullptr ? &replica->at : nullptr);
    }
  }

 private:
  Scene scene_;
  std::uint64_t seed_;
  double idle_;
  Workload workload_;
  std::vector<ThingId> ids_;  // By index in the workload.
};

}  // namespace

std::unique_ptr<Game> things_game(const Scene& scene, std::uint64_t seed, double idle) {
  return std::make_unique<ThingsGame>(scene, seed, idle);
}

}  // namespace bench
