// The game of the scenes `dungeons` and `spaces`, which differ only in how the dungeons are kept apart. Body i is in
// the dungeon of client i modulo the number of clients.
#include <cmath>
#include <vector>

#include "bench/games.h"
#include "bench/things.h"

namespace bench {
namespace {

namespace rep = replicate;

// A Workload in a square the size of one dungeon, with each body moved to where its own dungeon lies.
class Dungeons {
 public:
  Dungeons(Scene scene, std::uint64_t seed)
      : count_(scene.clients),
        columns_(static_cast<std::uint32_t>(std::ceil(std::sqrt(count_)))),
        pitch_(scene.name == kSpaces ? 0 : 4 * scene.radius),
        workload_({scene.name, scene.clients, scene.objects, scene.movers, scene.radius, scene.radius}, seed),
        bodies_(scene.objects),
        movers_(scene.movers) {
    for (std::uint32_t i = 0; i < scene.objects; ++i) place(i);
  }

  void advance() {
    workload_.advance();
    for (std::uint32_t i = 0; i < movers_; ++i) place(i);
    for (const std::uint32_t i : hurt()) place(i);
    for (const std::uint32_t i : replaced()) place(i);
  }

  const std::vector<Body>& bodies() const { return bodies_; }
  const std::vector<std::uint32_t>& hurt() const { return workload_.hurt(); }
  const std::vector<std::uint32_t>& replaced() const { return workload_.replaced(); }

 private:
  void place(std::uint32_t index) {
    const std::uint32_t row = index % count_ / columns_;
    const std::uint32_t column = index % count_ % columns_;
    Body& body = bodies_[index] = workload_.bodies()[index];
    body.x += pitch_ * static_cast<float>(column);
    body.y += pitch_ * static_cast<float>(row);
  }

  std::uint32_t count_;
  std::uint32_t columns_;
  float pitch_;
  Workload workload_;
  std::vector<Body> bodies_;
  std::uint32_t movers_;
};

class DungeonsGame final : public Game {
 public:
  DungeonsGame(const Scene& scene, std::uint64_t seed) : scene_(scene), dungeons_(scene, seed) {}

  const rep::Schema& schema() const override { return net::schema(); }
  rep::AnyId avatar(std::uint32_t client) const override { return ids_[client]; }

  void populate(rep::World world) override {
    for (std::uint32_t i = 0; i < scene_.objects; ++i)
      ids_.push_back(world.spawn(thing_of(dungeons_.bodies()[i]), {.space = space_of(i)}));
  }

  void advance() override { dungeons_.advance(); }

  void write(rep::World world) override {
    write_things(world, dungeons_, scene_.movers, ids_);
    for (const std::uint32_t i : dungeons_.replaced()) world.set_space(ids_[i], space_of(i));
  }

  void dispatch(rep::World world) const override { net::dispatch(world, *this); }

  // A replica from any other dungeon counts as one that should have been destroyed.
  std::uint64_t mismatches(const rep::Client& client, std::uint32_t avatar) const override {
    std::vector<Body> bodies;
    std::vector<ThingId> ids;
    for (std::uint32_t i = avatar; i < scene_.objects; i += scene_.clients) {
      bodies.push_back(dungeons_.bodies()[i]);
      ids.push_back(ids_[i]);
    }
    return mismatched_things(client, bodies, ids, bodies.front(), scene_.radius);
  }

  void observe(const rep::Client& client, std::uint32_t avatar, Staleness& staleness) const override {
    const std::vector<Body>& bodies = dungeons_.bodies();
    for (std::uint32_t i = avatar; i < scene_.movers; i += scene_.clients) {
      const net::Thing* replica = client.latest(ids_[i]);
      staleness.observe(i, ids_[i].bits, bodies[i], bodies[avatar], replica != nullptr ? &replica->at : nullptr);
    }
  }

 private:
  rep::Space space_of(std::uint32_t body) const { return {scene_.name == kSpaces ? 1 + body % scene_.clients : 0}; }

  Scene scene_;
  Dungeons dungeons_;
  std::vector<ThingId> ids_;  // By index in the workload.
};

}  // namespace

std::unique_ptr<Game> dungeons_game(const Scene& scene, std::uint64_t seed) {
  return std::make_unique<DungeonsGame>(scene, seed);
}

}  // namespace bench
