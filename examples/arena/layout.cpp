#include "layout.h"

namespace arena {

bool is_inside(net::Place place, float margin) {
  net::Place from = kWall.back();
  for (const net::Place to : kWall) {
    const float to_the_right = (to.y - from.y) * (place.x - from.x) - (to.x - from.x) * (place.y - from.y);
    if (to_the_right < margin * distance(from, to)) return false;
    from = to;
  }
  return true;
}

net::Place start_of_car(std::uint8_t player) {
  const int row = player / 3;
  return {static_cast<float>(-12 + 3 * row), static_cast<float>(-6 + 6 * (player % 3))};
}

// The usual few stand in a zigzag beyond the ball. More are spread over a grid, which leaves the cars a run-up.
std::vector<net::Place> starts_of_crates(std::size_t count) {
  std::vector<net::Place> starts;
  if (count <= kUsualCrates) {
    for (std::size_t i = 0; i < count; ++i)
      starts.push_back({i % 2 == 0 ? 6.0F : 9.0F, -8.2F + 3.2F * static_cast<float>(i)});
    return starts;
  }
  std::vector<net::Place> grid;
  for (int column = -12; column <= 12; ++column) {
    for (int row = -8; row <= 8; ++row) {
      const net::Place place{1.6F * static_cast<float>(column), 1.6F * static_cast<float>(row)};
      const bool in_run_up = place.x > -14.5F && place.x < 2.5F && std::abs(place.y) < 7.5F;
      if (is_inside(place, 1) && !in_run_up) grid.push_back(place);
    }
  }
  for (std::size_t i = 0; i < count; ++i) starts.push_back(grid[i * grid.size() / count]);
  return starts;
}

}  // namespace arena
