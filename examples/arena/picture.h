// What a client shows, as a list of filled shapes from the bottom up. The window draws that list in each frame.
#pragma once

#include <cstdint>
#include <vector>

#include <replicate/client.h>

#include "layout.h"

namespace arena {

// A convex polygon in the world.
struct Shape {
  std::vector<net::Place> corners;
  std::uint32_t colour;  // 0xRRGGBB.
};

std::vector<Shape> picture_of(const rep::Client& client);

}  // namespace arena
