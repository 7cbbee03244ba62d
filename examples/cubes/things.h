// The animals and pickups that roam the island, which the schema calls things. The host calls roam() for each of them
// in every step, after it has moved the players. Clients do not predict things, and only interpolate them.
#pragma once

#include <vector>

#include "level.h"
#include "random.h"

namespace cubes {

// A thing never strays farther than this from its home, in metres, leaving height aside.
inline constexpr float kLeash = 6;

constexpr bool is_pickup(net::Species species) {
  return species != net::Species::Sheep && species != net::Species::Bird;
}

inline Box body(const net::Thing& thing) { return Box::standing_at(thing.at, 0.4F, 0.8F); }

// Returns one home for each thing. They are evenly spread, so that every part of the level always has things in view.
std::vector<net::Position> thing_homes();

// Returns a thing of a random species, somewhere near `home`.
net::Thing make_thing(const net::Position& home, const Level& level, Random& random);

void roam(net::Thing& thing, const Level& level, Random& random, float dt);

// Gives the player the reward for a pickup: health, cubes or a gem.
void collect(net::Species species, net::PlayerController& controller, net::Player& player);

}  // namespace cubes
