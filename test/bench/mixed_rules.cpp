#include "bench/mixed_rules.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "bench/audit.h"

namespace bench::mixed {
namespace {

constexpr float kProjectileSpeed = 50;

std::uint8_t byte_below(support::BenchRandom& random, std::uint32_t limit) {
  return static_cast<std::uint8_t>(random.below(limit));
}

std::uint16_t short_below(support::BenchRandom& random, std::uint32_t limit) {
  return static_cast<std::uint16_t>(random.below(limit));
}

net::Item make_item(support::BenchRandom& random) {
  return {short_below(random, 1000), random.byte(), byte_below(random, 101)};
}

// A turn about the vertical, leaning forward.
net::Rotation rotation(float yaw, float lean) {
  const float sin_yaw = std::sin(yaw / 2);
  const float cos_yaw = std::cos(yaw / 2);
  const float sin_lean = std::sin(lean / 2);
  const float cos_lean = std::cos(lean / 2);
  return {-sin_yaw * sin_lean, cos_yaw * sin_lean, sin_yaw * cos_lean, cos_yaw * cos_lean};
}

// Three components are within 0.0007 at 10 bits. The fourth is worked out from them, and is within three times that.
bool same_rotation(const net::Rotation& a, const net::Rotation& b) {
  const float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
  return std::max({std::abs(a.x - sign * b.x), std::abs(a.y - sign * b.y), std::abs(a.z - sign * b.z),
                   std::abs(a.w - sign * b.w)}) < 0.0025F;
}

void trade(net::Character& character, support::BenchRandom& random) {
  auto& inventory = character.inventory;
  const std::uint32_t action = random.below(4);
  if (inventory.empty() || action == 0) {
    inventory.push_back(make_item(random));
    return;
  }
  const std::uint32_t slot = random.below(static_cast<std::uint32_t>(inventory.size()));
  if (action == 1) {
    inventory.erase(slot);
  } else {
    inventory.edit(slot).count = random.byte();
  }
  character.gold += random.below(100);
}

}  // namespace

net::Character make_character(const Body& body, support::BenchRandom& random) {
  net::Character character;
  character.at = {body.x, body.y, body.z};
  character.facing = rotation(body.yaw, 0);
  character.stride = random.byte();
  character.stamina = random.between(0, 100);
  character.health = body.health;
  character.shield = random.byte();
  character.mana = short_below(random, 1001);
  character.weapon = byte_below(random, 32);
  character.ammunition = random.byte();
  character.level = byte_below(random, 100);
  character.experience = random.below(1'000'000);
  character.gold = random.below(100'000);
  character.faction = byte_below(random, 8);
  character.model = short_below(random, 2000);
  character.tint = static_cast<std::uint32_t>(random.bits());
  character.height = random.between(1.5F, 2);
  character.name = "Wanderer " + std::to_string(random.below(100'000));
  for (int i = 0; i < 6; ++i) character.equipment.push_back(short_below(random, 1000));
  for (std::uint32_t i = 10 + random.below(20); i > 0; --i) character.inventory.push_back(make_item(random));
  return character;
}

net::Crate make_crate(const Body& body, support::BenchRandom& random) {
  net::Crate crate;
  crate.at = {body.x, body.y, body.z};
  crate.facing = rotation(body.yaw, random.between(-1, 1));
  crate.health = body.health;
  for (std::uint32_t i = random.below(6); i > 0; --i) crate.contents.push_back(make_item(random));
  return crate;
}

net::Projectile make_projectile(const Body& from, replicate::Id<net::Character> shooter, std::uint8_t weapon) {
  return {.at = {from.x, from.y, from.z},
          .velocity = {std::cos(from.yaw) * kProjectileSpeed, std::sin(from.yaw) * kProjectileSpeed, 0},
          .shooter = shooter,
          .weapon = weapon};
}

void walk(net::Character& character, const Body& body) {
  character.velocity = {(body.x - character.at.x) * kTickRate, (body.y - character.at.y) * kTickRate, 0};
  character.at = {body.x, body.y, body.z};
  character.stride += 8;
  const float sway = std::sin(static_cast<float>(character.stride) * std::numbers::pi_v<float> / 128);
  character.facing = rotation(body.yaw, 0.1F * sway);
  if (character.aiming) character.aim_pitch = 0.3F * sway;
  character.stamina = std::clamp(character.stamina + (character.sprinting ? -0.4F : 0.2F), 0.0F, 100.0F);
}

void copy_motion(const net::Character& from, net::Character& to) {
  to.at = from.at;
  to.velocity = from.velocity;
  to.facing = from.facing;
  to.aim_pitch = from.aim_pitch;
  to.stride = from.stride;
  to.stamina = from.stamina;
}

void apply(const Incident& incident, net::Character& character) {
  support::BenchRandom random(incident.seed);
  switch (random.below(8)) {
    case 0:
      character.stance = static_cast<net::Stance>(random.below(4));
      character.sprinting = random.chance(0.3);
      character.animation = short_below(random, 500);
      break;
    case 1:
      character.aiming = random.chance(0.3);
      character.target = incident.other;
      break;
    case 2:
      character.reloading = !character.reloading;
      character.ammunition = random.byte();
      break;
    case 3:
      character.shield = random.byte();
      character.mana = short_below(random, 1001);
      character.ailments = static_cast<net::Ailments>(random.below(16));
      break;
    case 4:
      character.experience += random.below(500);
      ++(random.chance(0.5) ? character.kills : character.deaths);
      break;
    case 5:
      character.weapon = byte_below(random, 32);
      character.equipment.set(character.weapon % character.equipment.size(), short_below(random, 1000));
      break;
    default:
      trade(character, random);
  }
}

bool fly(net::Projectile& projectile, float side) {
  net::Point& at = projectile.at;
  at.x += projectile.velocity.x / kTickRate;
  at.y += projectile.velocity.y / kTickRate;
  return at.x >= 0 && at.x <= side && at.y >= 0 && at.y <= side;
}

// Each of these checks the rounded fields and then copies them from the replica, so that == covers all the other
// fields.

bool matches(net::Character truth, const net::Character& replica, bool owned) {
  if (!owned) {
    truth.stamina = 0;
    truth.gold = 0;
    truth.inventory.clear();
  }
  const bool close = each_rounds_to(truth.at, replica.at) && each_rounds_to(truth.velocity, replica.velocity) &&
                     same_rotation(truth.facing, replica.facing) && turns_to(truth.aim_pitch, replica.aim_pitch) &&
                     rounds_to(truth.stamina, replica.stamina, 0.5);
  const std::uint8_t stride = truth.stride;
  copy_motion(replica, truth);
  truth.stride = stride;
  return close && truth == replica;
}

bool matches(net::Crate truth, const net::Crate& replica) {
  const bool close = each_rounds_to(truth.at, replica.at) && same_rotation(truth.facing, replica.facing);
  truth.at = replica.at;
  truth.facing = replica.facing;
  return close && truth == replica;
}

bool matches(net::Projectile truth, const net::Projectile& replica) {
  const bool close = each_rounds_to(truth.at, replica.at) && each_rounds_to(truth.velocity, replica.velocity);
  truth.at = replica.at;
  truth.velocity = replica.velocity;
  return close && truth == replica;
}

}  // namespace bench::mixed
