// Makes the Game that plays a scene. `idle` multiplies the number of idle objects; see distant_bodies.
#pragma once

#include <cstdint>
#include <memory>

#include "bench/game.h"
#include "bench/scene.h"

namespace bench {

// A game with the one small type of bench.fbs.
std::unique_ptr<Game> things_game(const Scene& scene, std::uint64_t seed, double idle);
// A game with the characters, crates and projectiles of mixed.fbs.
std::unique_ptr<Game> mixed_game(const Scene& scene, std::uint64_t seed, double idle);
// The same type as in things_game, in a dungeon for each client.
std::unique_ptr<Game> dungeons_game(const Scene& scene, std::uint64_t seed);

}  // namespace bench
