#include "terrain.h"

#include <algorithm>
#include <cstdlib>

#include "random.h"

namespace cubes {
namespace {

using net::Material;

// Fractions are fixed-point numbers, in which kOne stands for 1.
constexpr int kOne = 1024;
constexpr int kSnowLine = 25;
constexpr int kPeak = 28;

// The random value, from 0 to kOne, at one point of the noise's grid.
int lattice(std::uint64_t seed, int x, int y) {
  return Random(seed << 16U ^ static_cast<std::uint64_t>(x * 256 + y)).between(0, kOne);
}

// Interpolates between two values along a smoothstep curve. `share` runs from 0 to kOne.
int blend(int from, int to, int share) {
  const int eased = share * share / kOne * (3 * kOne - 2 * share) / kOne;
  return from + (to - from) * eased / kOne;
}

// Value noise from 0 to kOne, with features about `size` cubes across.
int noise(std::uint32_t seed, int size, int x, int y) {
  const std::uint64_t layer = std::uint64_t{seed} << 8U | static_cast<std::uint64_t>(size);
  const int left = x / size;
  const int front = y / size;
  const auto row = [&](int at) {
    return blend(lattice(layer, left, at), lattice(layer, left + 1, at), x % size * kOne / size);
  };
  return blend(row(front), row(front + 1), y % size * kOne / size);
}

int ground_height(std::uint32_t seed, int x, int y) {
  constexpr int kMiddle = Level::kWidth / 2;
  const int hills = (4 * noise(seed, 28, x, y) + 2 * noise(seed, 13, x, y) + noise(seed, 6, x, y)) / 7;
  const int outward = ((x - kMiddle) * (x - kMiddle) + (y - kMiddle) * (y - kMiddle)) * kOne / (kMiddle * kMiddle);
  // Squaring leaves wide meadows between a few steep hills, and the coast falls away to the sea on every side.
  const int height = (kSeaLevel + 1) * kOne + 17 * hills * hills / kOne - 7 * outward * outward / kOne;
  return std::clamp(height / kOne, kSeaBed, kPeak);
}

Material ground_material(int z, int height) {
  const int depth = height - 1 - z;
  if (z == 0) return Material::Bedrock;
  if (depth >= 3) return Material::Stone;
  if (height <= kSeaLevel + 1) return Material::Sand;
  if (height >= kSnowLine) return depth == 0 ? Material::Snow : Material::Stone;
  return depth == 0 ? Material::Grass : Material::Dirt;
}

void raise_column(Level& level, int x, int y, int height) {
  for (int z = 0; z < height; ++z) level.set({x, y, z}, ground_material(z, height));
  for (int z = height; z < kSeaLevel; ++z) level.set({x, y, z}, Material::Water);
}

void grow_tree(Level& level, const Coord& root, int trunk) {
  const auto [x, y, z] = root;
  for (int up = 0; up < trunk; ++up) level.set({x, y, z + up}, Material::Wood);
  for (int dz = -1; dz <= 1; ++dz) {
    const int spread = dz < 1 ? 3 : 1;
    for (int dx = -2; dx <= 2; ++dx) {
      for (int dy = -2; dy <= 2; ++dy) {
        const Coord leaf{x + dx, y + dy, z + trunk + dz};
        if (std::abs(dx) + std::abs(dy) <= spread && level.at(leaf) == Material::Air) level.set(leaf, Material::Leaves);
      }
    }
  }
}

// Divides the level into square plots, and plants at most one tree in each, so that trees never crowd. A layer of noise
// sets the chance for each plot, which gathers the trees into woods.
void plant_trees(Level& level, std::uint32_t seed) {
  constexpr int kPlot = 8;
  Random random(seed);
  for (int left = 0; left < Level::kWidth; left += kPlot) {
    for (int front = 0; front < Level::kWidth; front += kPlot) {
      const int x = left + random.between(2, kPlot - 3);
      const int y = front + random.between(2, kPlot - 3);
      const int z = level.surface(x, y);
      const bool wooded = random.between(0, kOne) < noise(seed, 40, x, y);
      if (wooded && level.at({x, y, z - 1}) == Material::Grass) grow_tree(level, {x, y, z}, random.between(4, 5));
    }
  }
}

}  // namespace

Level generate_level(std::uint32_t seed) {
  Level level;
  for (int x = 0; x < Level::kWidth; ++x) {
    for (int y = 0; y < Level::kWidth; ++y) raise_column(level, x, y, ground_height(seed, x, y));
  }
  plant_trees(level, seed);
  return level;
}

}  // namespace cubes
