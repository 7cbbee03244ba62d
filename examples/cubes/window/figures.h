// Draws players, things, shots and clouds, which are all made of boxes. The scene calls these in each frame, after it
// has drawn the ground. `seconds` is the running time, which drives their animation.
#pragma once

#include "level.h"
#include "renderer.h"

namespace cubes {

// How long an explosion is seen, in seconds.
inline constexpr float kExplosionLife = 0.6F;

// `stride` is how far the legs swing, from 0 when standing to 1 when running.
void draw_player(Renderer& renderer, const net::Player& player, float stride, float seconds);
void draw_ghost(Renderer& renderer, const Box& body);
void draw_thing(Renderer& renderer, const net::Thing& thing, float seconds);
void draw_shadow(Renderer& renderer, const net::Position& feet, const Level& level);
void draw_highlight(Renderer& renderer, const Coord& cell);
// Draws an explosion and the tracer of the shot that caused it. `age` is in seconds.
void draw_explosion(Renderer& renderer, const net::Explosion& explosion, float age);
void draw_sun_and_clouds(Renderer& renderer, float seconds);

}  // namespace cubes
