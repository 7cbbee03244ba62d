// What a shot does to the host's world. This is the example of lag compensation. The host calls shoot() from its
// handler for a Fire request, at the start of a step and before anything moves.
#pragma once

#include <vector>

#include <replicate/world.h>

#include "level.h"
#include "random.h"
#include "weapon.h"

namespace cubes {

// How long a dead player must wait to respawn, in seconds.
inline constexpr float kRespawnDelay = 2;

// Finds what the ray strikes and explodes there. The blast hurts or kills every player near it, including the shooter,
// and an animal that is struck is replaced. The ray is tested against players and animals where the sender of `request`
// saw them, but the blast hurts players where they are now. Returns the players that it killed.
std::vector<replicate::Id<net::Player>> shoot(replicate::World world, const replicate::Pending<net::Fire>& request,
                                              replicate::Id<net::Player> shooter, const Ray& ray, const Level& level,
                                              Random& random);

// Destroys a thing and spawns another at its home, so that the island never empties.
void replace_thing(replicate::World world, replicate::Id<net::Thing> id, const Level& level, Random& random);

}  // namespace cubes
