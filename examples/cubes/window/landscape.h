// A client's own copy of the level, and the mesh that shows it. The session updates the level as notices arrive, before
// the frame's prediction collides with it. The scene then draws the ground first, and the water after the opaque
// figures.
#pragma once

#include <cstdint>
#include <vector>

#include "faces.h"
#include "level.h"
#include "renderer.h"

namespace cubes {

class Landscape {
 public:
  const Level& level() const { return level_; }

  void generate(std::uint32_t seed);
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
  std::vector<Chunk> chunks_ = std::vector<Chunk>(std::size_t{kChunks} * kChunks);
  // The indices of the chunks that are in view in this frame, nearest first.
  std::vector<int> visible_;
};

}  // namespace cubes
