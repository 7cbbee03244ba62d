// A client's own copy of the level, and the mesh that shows it. The scenery updates the level as notices arrive, before
// the frame's prediction collides with it. The scene then draws the ground first, and the water after the opaque
// figures.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "faces.h"
#include "level.h"
#include "renderer.h"

namespace cubes {

class Landscape {
 public:
  const Level& level() const { return level_; }

  // Makes the level that of the seed with just these modifications. Only the chunks that differ are built again.
  void reset(std::uint32_t seed, const net::Modifications& modifications);
  void apply(const net::Modifications& modifications);

  void draw_ground(Renderer& renderer);
  // Water is translucent, so call this after draw_ground() and after drawing whatever may be under water.
  void draw_water(Renderer& renderer, float seconds) const;

 private:
  static constexpr int kChunkWidth = 8;
  static constexpr int kChunks = Level::kWidth / kChunkWidth;

  struct Face {
    Side side;
    Quad quad;
  };
  // The mesh of a square of the level's columns. A stale chunk's faces are built again when it is next in view.
  struct Chunk {
    bool stale = true;
    std::vector<Face> ground;
    std::vector<Face> water;
  };

  void mark_stale(const Coord& cell);
  void build(int index);
  void add_faces(Chunk& chunk, const Coord& cell) const;

  Level level_;
  // The level without modifications, which is kept so that a seek need not generate it again.
  Level generated_;
  std::optional<std::uint32_t> seed_;
  std::vector<Chunk> chunks_ = std::vector<Chunk>(std::size_t{kChunks} * kChunks);
  // The indices of the chunks that are in view in this frame, nearest first.
  std::vector<int> visible_;
};

}  // namespace cubes
