// The game of the mixed scene, whose objects have many kinds of field.
#include <vector>

#include "bench/audit.h"
#include "bench/games.h"
#include "bench/mixed_rules.h"

namespace bench {
namespace mixed {
namespace {

namespace rep = replicate;

// The chance that a character has an incident in any one tick.
constexpr double kIncidentChance = 1.0 / 15;
constexpr double kShotChance = 1.0 / 60;

template <class T>
struct Entity {
  T truth;
  rep::Id<T> id = {};

  void respawn(rep::World world) {
    if (id) world.destroy(id);
    id = world.spawn(truth);
  }
};

struct Shot : Entity<net::Projectile> {
  std::uint32_t ticks_left = 0;
};

// The workload's movers are the characters, and its other bodies the crates.
class MixedGame final : public Game {
 public:
  MixedGame(const Scene& scene, std::uint64_t seed, double idle)
      : scene_(scene),
        seed_(seed),
        idle_(idle),
        workload_(scene, seed),
        random_(seed + 1),
        characters_(scene.movers),
        crates_(scene.objects - scene.movers) {
    for (std::uint32_t i = 0; i < scene.objects; ++i) create(i);
  }

  const rep::Schema& schema() const override { return net::schema(); }
  rep::AnyId avatar(std::uint32_t client) const override { return characters_[client].id; }

  void populate(rep::World world) override {
    for (auto& character : characters_) character.respawn(world);
    for (auto& crate : crates_) crate.respawn(world);
    support::BenchRandom random(seed_ + 2);
    for (const Body& body : distant_bodies(scene_, idle_, seed_)) world.spawn(make_crate(body, random));
  }

  void advance() override {
    workload_.advance();
    advance_shots();
    incidents_.clear();
    for (std::uint32_t i = 0; i < scene_.movers; ++i) advance_character(i);
    for (const std::uint32_t i : workload_.hurt()) {
      (i < scene_.movers ? characters_[i].truth.health : crate(i).truth.health) = body(i).health;
    }
    for (const std::uint32_t i : workload_.replaced()) create(i);
  }

  void write(rep::World world) override {
    for (const Incident& incident : incidents_) apply(incident, *world.edit(characters_[incident.character].id));
    for (const auto& character : characters_) copy_motion(character.truth, *world.edit(character.id));
    for (const std::uint32_t i : workload_.hurt()) {
      (i < scene_.movers ? world.edit(characters_[i].id)->health : world.edit(crate(i).id)->health) = body(i).health;
    }
    for (const std::uint32_t i : workload_.replaced()) {
      i < scene_.movers ? characters_[i].respawn(world) : crate(i).respawn(world);
    }
    for (const rep::AnyId id : spent_) world.destroy(id);
    for (Shot& shot : shots_) {
      if (shot.id) {
        world.edit(shot.id)->at = shot.truth.at;
      } else {
        shot.respawn(world);
      }
    }
  }

  void dispatch(rep::World world) const override { net::dispatch(world, *this); }

  std::uint64_t mismatches(const rep::Client& client, std::uint32_t avatar) const override {
    Audit audit(body(avatar), scene_.radius);
    const auto check = [&](const auto& entity, auto... owned) {
      audit.check(entity.truth.at, client.latest(entity.id),
                  [&](const auto& replica) { return matches(entity.truth, replica, owned...); });
    };
    for (std::uint32_t i = 0; i < scene_.movers; ++i) check(characters_[i], i == avatar);
    for (const auto& crate : crates_) check(crate);
    for (const Shot& shot : shots_) check(shot);
    return audit.mismatches(client.stats().objects);
  }

  void observe(const rep::Client& client, std::uint32_t avatar, Staleness& staleness) const override {
    for (std::uint32_t i = 0; i < scene_.movers; ++i) {
      const net::Character* replica = client.latest(characters_[i].id);
      staleness.observe(i, characters_[i].id.bits, body(i), body(avatar), replica != nullptr ? &replica->at : nullptr);
    }
  }

 private:
  const Body& body(std::uint32_t index) const { return workload_.bodies()[index]; }
  Entity<net::Crate>& crate(std::uint32_t index) { return crates_[index - scene_.movers]; }

  void create(std::uint32_t index) {
    if (index < scene_.movers) {
      characters_[index].truth = make_character(body(index), random_);
    } else {
      crate(index).truth = make_crate(body(index), random_);
    }
  }

  void advance_character(std::uint32_t index) {
    auto& [truth, id] = characters_[index];
    if (random_.chance(kIncidentChance)) {
      incidents_.push_back({index, random_.bits(), characters_[random_.below(scene_.movers)].id});
      apply(incidents_.back(), truth);
    }
    walk(truth, body(index));
    if (random_.chance(kShotChance)) {
      shots_.push_back({{make_projectile(body(index), id, truth.weapon)}, 10 + random_.below(21)});
    }
  }

  void advance_shots() {
    spent_.clear();
    for (Shot& shot : shots_) {
      shot.ticks_left = fly(shot.truth, scene_.side) ? shot.ticks_left - 1 : 0;
      if (shot.ticks_left == 0) spent_.push_back(shot.id);
    }
    std::erase_if(shots_, [](const Shot& shot) { return shot.ticks_left == 0; });
  }

  Scene scene_;
  std::uint64_t seed_;
  double idle_;
  Workload workload_;
  support::BenchRandom random_;
  std::vector<Entity<net::Character>> characters_;
  std::vector<Entity<net::Crate>> crates_;
  std::vector<Shot> shots_;
  std::vector<Incident> incidents_;  // Those of the last tick.
  std::vector<rep::AnyId> spent_;    // The projectiles that the last tick ended.
};

}  // namespace
}  // namespace mixed

std::unique_ptr<Game> mixed_game(const Scene& scene, std::uint64_t seed, double idle) {
  return std::make_unique<mixed::MixedGame>(scene, seed, idle);
}

}  // namespace bench
