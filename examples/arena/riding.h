// Moves the platform and the walkers, and lets walkers get on and off what carries them. A step calls this after
// Physics::step. The platform hovers above the cars and walkers collide with nothing, so none of this needs Box2D.
#pragma once

#include "scene.h"

namespace arena {

// Returns the platform as it is so many steps into its tour.
net::Platform platform_at(unsigned clock);

void move_riders(const Scene& scene, float dt);

}  // namespace arena
