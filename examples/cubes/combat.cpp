#include "combat.h"

#include <algorithm>
#include <optional>

#include "counters.h"
#include "movement.h"
#include "things.h"

namespace cubes {
namespace {

namespace rep = replicate;

struct Hit {
  float length;
  // The player or animal that was hit. It is empty if the ray hit a cube.
  rep::AnyId target;
};

// Finds the nearest cube, player or animal on the ray. The shooter aimed at an interpolated picture of the past, so
// world.rewind() gives each target as it stood in that picture. Cubes are tested as they are now.
std::optional<Hit> first_hit(rep::World world, const rep::Pending<net::Fire>& request, rep::Id<net::Player> shooter,
                             const Ray& ray, const Level& level) {
  std::optional<Hit> first;
  const auto consider = [&](std::optional<float> length, rep::AnyId target) {
    if (length && *length < (first ? first->length : kWeaponRange)) first = Hit{*length, target};
  };
  const auto consider_as_seen = [&](auto id) {
    if (const auto* seen = world.rewind(request, id)) consider(trace(ray, body(*seen)), id);
  };
  consider(trace(ray, level, kWeaponRange), {});
  for (auto [id, player] : world.all<net::Player>()) {
    if (id != shooter && !player.dead && world.owner(id)) consider_as_seen(id);
  }
  for (auto [id, thing] : world.all<net::Thing>()) {
    if (!is_pickup(thing.species)) consider_as_seen(id);
  }
  return first;
}

// Returns whether the player died of it.
bool hurt(rep::World world, rep::Id<net::Player> id, int damage, rep::Id<net::Player> shooter) {
  net::Player& victim = *world.edit(id);
  add(victim.health, -damage);
  if (victim.health > 0) return false;

  victim.dead = true;
  net::PlayerController& controller = *world.edit(victim.controller);
  add(controller.deaths, 1);
  controller.respawn_wait = kRespawnDelay;
  const net::Player& killer = *world.find(shooter);
  if (id != shooter) add(world.edit(killer.controller)->kills, 1);
  world.send(rep::everyone, net::Died{.victim = id, .victim_name = victim.name, .killer_name = killer.name});
  return true;
}

}  // namespace

std::vector<rep::Id<net::Player>> shoot(rep::World world, const rep::Pending<net::Fire>& request,
                                        rep::Id<net::Player> shooter, const Ray& ray, const Level& level,
                                        Random& random) {
  const std::optional<Hit> hit = first_hit(world, request, shooter, ray, level);
  if (!hit) return {};
  // The blast is put just short of the surface. Otherwise the cube that was struck would give cover from it.
  const Vec3 blast = ray.at(std::max(0.0F, hit->length - 0.05F));
  const net::Position shown{blast[0], blast[1], std::min(blast[2], kSkyHeight)};
  world.send(rep::nearby, net::Explosion{.at = shown, .fired_from = to_position(ray.origin)});

  std::vector<rep::Id<net::Player>> killed;
  for (auto [id, player] : world.all<net::Player>()) {
    // A player without an owner is waiting, unseen, for its user to come back.
    if (!world.owner(id)) continue;
    const int damage = hit->target.as<net::Player>() == id ? kDirectDamage : blast_damage(blast, body(player), level);
    if (damage > 0 && !player.dead && hurt(world, id, damage, shooter)) killed.push_back(id);
  }
  replace_thing(world, hit->target.as<net::Thing>(), level, random);
  return killed;
}

void replace_thing(rep::World world, rep::Id<net::Thing> id, const Level& level, Random& random) {
  const net::Thing* thing = world.find(id);
  if (thing == nullptr) return;
  world.spawn(make_thing(thing->home, level, random));
  world.destroy(id);
}

}  // namespace cubes
