// The level's grid of voxels. Movement and shots collide with it in every step, on the host and in a client's
// prediction. The grid itself is never sent: the host and each client build it from the same seed, and then apply the
// replicated list of modifications.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry.h"

namespace cubes {

constexpr bool is_solid(net::Material material) {
  return material != net::Material::Air && material != net::Material::Water;
}

class Level {
 public:
  static constexpr int kWidth = 128;
  static constexpr int kHeight = 32;
  static constexpr std::size_t kCells = std::size_t{kWidth} * kWidth * kHeight;

  // Makes a level that holds nothing but air.
  Level() : cells_(kCells, net::Material::Air) {}

  static constexpr bool contains(const Coord& cell) { return within_walls(cell) && cell[2] < kHeight; }
  // The cell must be in the level.
  static constexpr std::size_t index(const Coord& cell) { return (cell[0] * kWidth + cell[1]) * kHeight + cell[2]; }

  // A cell outside the level counts as bedrock, except that the sky above the level is air.
  net::Material at(const Coord& cell) const {
    if (contains(cell)) return cells_[index(cell)];
    return within_walls(cell) ? net::Material::Air : net::Material::Bedrock;
  }
  bool solid(const Coord& cell) const { return is_solid(at(cell)); }
  // The cells above one place, from the bottom up. The place must be in the level.
  std::span<const net::Material> column(int x, int y) const { return {&cells_[index({x, y, 0})], kHeight}; }

  // Does nothing outside the level.
  void set(const Coord& cell, net::Material material) {
    if (contains(cell)) cells_[index(cell)] = material;
  }
  // Sets every cell that the list names. Repeating this is harmless, so a client calls it whenever the Modifications
  // object appears or changes.
  void apply(const net::Modifications& modifications);

  // The height of the top of the highest cube or water that lies in or under `cell`.
  int floor_under(Coord cell) const;
  int surface(int x, int y) const { return floor_under({x, y, kHeight - 1}); }

  bool operator==(const Level&) const = default;

 private:
  static constexpr bool within_walls(const Coord& cell) {
    return cell[0] >= 0 && cell[0] < kWidth && cell[1] >= 0 && cell[1] < kWidth && cell[2] >= 0;
  }

  std::vector<net::Material> cells_;
};

}  // namespace cubes
