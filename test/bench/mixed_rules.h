// How the mixed scene's objects are made, changed and compared. mixed_game.cpp applies these rules in each tick.
#pragma once

#include <cstdint>

#include "bench/workload.h"
#include "mixed.net.h"
#include "support/random.h"

namespace bench::mixed {

// Something that happens to a character now and then. It has the same effect on any equal copy.
struct Incident {
  std::uint32_t character;
  std::uint64_t seed;
  replicate::Id<net::Character> other;
};

net::Character make_character(const Body& body, support::BenchRandom& random);
net::Crate make_crate(const Body& body, support::BenchRandom& random);
net::Projectile make_projectile(const Body& from, replicate::Id<net::Character> shooter, std::uint8_t weapon);

// Takes the character to where its body now is, and changes the other fields that change in every tick.
void walk(net::Character& character, const Body& body);
// Copies only the fields that `walk` changes.
void copy_motion(const net::Character& from, net::Character& to);
void apply(const Incident& incident, net::Character& character);
// Moves the projectile by one tick. Returns false once it has left a square world whose side is `side`.
bool fly(net::Projectile& projectile, float side);

// Whether every field of the replica is the truth as rounded for the wire, or its default where it may not be seen.
bool matches(net::Character truth, const net::Character& replica, bool owned);
bool matches(net::Crate truth, const net::Crate& replica);
bool matches(net::Projectile truth, const net::Projectile& replica);

}  // namespace bench::mixed
