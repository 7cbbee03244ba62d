#include "level_editor.h"

#include <algorithm>
#include <numeric>

namespace cubes {
namespace {

// Returns the world's one object of a type. If it has none, this spawns `fresh`.
template <class T>
replicate::Id<T> find_or_spawn(replicate::World world, const T& fresh) {
  for (auto [id, object] : world.all<T>()) return id;
  return world.spawn(fresh);
}

}  // namespace

LevelEditor::LevelEditor(replicate::World world, std::uint32_t seed)
    : world_(world),
      modifications_(find_or_spawn(world, net::Modifications{})),
      level_(generate_level(world.find(find_or_spawn(world, net::GameInfo{.seed = seed}))->seed)),
      entries_(Level::kCells, kNoEntry) {
  const net::Modifications& modifications = *world_.find(modifications_);
  level_.apply(modifications);
  for (std::uint32_t entry = 0; entry < modifications.entries.size(); ++entry) {
    const net::Cell& at = modifications.entries[entry].cell;
    if (const Coord cell{at.x, at.y, at.z}; Level::contains(cell)) entries_[Level::index(cell)] = entry;
  }
}

bool LevelEditor::set(const Coord& cell, net::Material material) {
  if (!Level::contains(cell)) return false;
  auto& entries = world_.edit(modifications_)->entries;
  std::uint32_t& entry = entries_[Level::index(cell)];
  if (entry == kNoEntry) {
    const auto byte = [&](int axis) { return static_cast<std::uint8_t>(cell[axis]); };
    if (!entries.push_back({.cell = {byte(0), byte(1), byte(2)}, .material = material})) return false;
    entry = static_cast<std::uint32_t>(entries.size() - 1);
  } else {
    entries.edit(entry).material = material;
  }
  level_.set(cell, material);
  return true;
}

void LevelEditor::scatter(std::size_t count) {
  // A stride with no factor in common with the number of cells visits each of them once.
  constexpr std::size_t kStride = 101'267;
  static_assert(std::gcd(kStride, kMostScattered) == 1);
  for (std::size_t i = 0; i < std::min(count, kMostScattered); ++i) {
    const auto place = static_cast<int>(std::uint64_t{i} * kStride % kMostScattered);
    const int row = place / Level::kWidth;
    set({place % Level::kWidth, row % Level::kWidth, 1 + row / Level::kWidth}, net::Material::Brick);
  }
}

}  // namespace cubes
