// The host's copy of the level. Every change goes through here, so that it also reaches the replicated Modifications
// object, from which clients update their copies. The game calls set() in the step in which it accepts a request to
// build or dig.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <replicate/world.h>

#include "level.h"
#include "terrain.h"

namespace cubes {

class LevelEditor {
 public:
  // The number of cubes that are underground whatever the seed, without the bedrock.
  static constexpr std::size_t kMostScattered = std::size_t{Level::kWidth} * Level::kWidth * (kSeaBed - 1);

  // Generates the level, and spawns the GameInfo and Modifications objects. A loaded world has those already, and its
  // own seed then counts.
  LevelEditor(replicate::World world, std::uint32_t seed);

  const Level& level() const { return level_; }

  // Changes one cell. Returns false and changes nothing if the cell is outside the level, or if it needs a new entry in
  // the list of modifications and the list is full.
  bool set(const Coord& cell, net::Material material);

  // Turns `count` underground cubes to brick, but no more than kMostScattered. Clients then have as much to download as
  // in a level that has long been played on, while the landscape looks the same.
  void scatter(std::size_t count);

 private:
  static constexpr std::uint32_t kNoEntry = ~std::uint32_t{0};

  replicate::World world_;
  replicate::Id<net::Modifications> modifications_;
  Level level_;
  // For each cell, the index of its entry in the list of modifications, or kNoEntry. A cell that changes again reuses
  // its entry.
  std::vector<std::uint32_t> entries_;
};

}  // namespace cubes
