#include "landscape.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "random.h"
#include "terrain.h"

namespace cubes {
namespace {

using net::Material;

Colour colour_of(Material material) {
  switch (material) {
    case Material::Water:
      return {52, 136, 204};
    case Material::Stone:
      return {146, 148, 156};
    case Material::Dirt:
      return {150, 110, 76};
    case Material::Grass:
      return {122, 190, 84};
    case Material::Sand:
      return {234, 216, 160};
    case Material::Snow:
      return {244, 247, 252};
    case Material::Wood:
      return {122, 86, 54};
    case Material::Leaves:
      return {66, 150, 76};
    case Material::Brick:
      return {196, 94, 74};
    case Material::Planks:
      return {208, 166, 104};
    default:
      return {64, 64, 72};
  }
}

Coord moved(Coord cell, int axis, int by) {
  cell[axis] += by;
  return cell;
}

// Ambient occlusion: returns the light at one corner of a face. `open` is the empty cell in front of the face. Each
// solid cube that lies beside that cell and touches the corner makes it darker.
float openness(const Level& level, const Coord& open, const Side& side, const Coord& corner) {
  const int u = (side.axis + 1) % 3;
  const int v = (side.axis + 2) % 3;
  const Coord beside = moved(open, u, corner[u] * 2 - 1);
  float light = 1;
  for (const Coord& cell : {beside, moved(open, v, corner[v] * 2 - 1), moved(beside, v, corner[v] * 2 - 1)}) {
    if (Level::contains(cell) && level.solid(cell)) light -= 0.13F;
  }
  return light;
}

bool in_shade(const Level& level, Coord cell) {
  while (cell[2] < Level::kHeight && !level.solid(cell)) ++cell[2];
  return cell[2] < Level::kHeight;
}

Quad face_of(const Level& level, const Coord& cell, const Side& side) {
  const Material material = level.at(cell);
  const Coord open = moved(cell, side.axis, side.sign);
  const float grain = Random(Level::index(cell)).real(0.94F, 1);
  const float light = side.light * grain * (in_shade(level, open) ? 0.8F : 1);
  const Vec3 low = Box::around(cell).low;
  Quad quad{};
  for (int i = 0; i < 4; ++i) {
    const Coord corner = side.corner(i);
    for (int axis = 0; axis < 3; ++axis) quad[i].at[axis] = low[axis] + static_cast<float>(corner[axis]);
    const bool roots = material == Material::Grass && corner[2] == 0;
    quad[i].colour = colour_of(roots ? Material::Dirt : material) * (light * openness(level, open, side, corner));
  }
  return quad;
}

bool is_turned_to(const Vec3& viewer, const Side& side, const Quad& quad) {
  return (viewer[side.axis] > quad[0].at[side.axis]) == (side.sign > 0);
}

}  // namespace

void Landscape::reset(std::uint32_t seed, const net::Modifications& modifications) {
  if (std::exchange(seed_, seed) != seed) generated_ = generate_level(seed);
  const Level before = std::exchange(level_, generated_);
  level_.apply(modifications);
  for (int x = 0; x < Level::kWidth; ++x) {
    for (int y = 0; y < Level::kWidth; ++y) {
      if (!std::ranges::equal(before.column(x, y), level_.column(x, y))) mark_stale({x, y, 0});
    }
  }
}

void Landscape::apply(const net::Modifications& modifications) {
  for (const auto& [at, material] : modifications.entries) {
    const Coord cell{at.x, at.y, at.z};
    if (level_.at(cell) != material) mark_stale(cell);
  }
  level_.apply(modifications);
}

// A cube also shades and hides the faces of its neighbours, which may be in other chunks.
void Landscape::mark_stale(const Coord& cell) {
  const auto chunk_at = [](int column) { return std::clamp(column / kChunkWidth, 0, kChunks - 1); };
  for (const int dx : {-1, 1}) {
    for (const int dy : {-1, 1}) chunks_[chunk_at(cell[0] + dx) * kChunks + chunk_at(cell[1] + dy)].stale = true;
  }
}

void Landscape::build(int index) {
  Chunk& chunk = chunks_[index];
  chunk = {.stale = false, .ground = {}, .water = {}};
  const int left = index / kChunks * kChunkWidth;
  const int front = index % kChunks * kChunkWidth;
  for (int x = left; x < left + kChunkWidth; ++x) {
    for (int y = front; y < front + kChunkWidth; ++y) {
      for (int z = Level::kHeight - 1; z >= 0; --z) add_faces(chunk, {x, y, z});
    }
  }
}

void Landscape::add_faces(Chunk& chunk, const Coord& cell) const {
  if (level_.at(cell) == Material::Air) return;
  const bool solid = level_.solid(cell);
  for (const Side& side : kSides) {
    const Material next = level_.at(moved(cell, side.axis, side.sign));
    if (solid && !is_solid(next)) chunk.ground.push_back({side, face_of(level_, cell, side)});
    if (!solid && next == Material::Air) chunk.water.push_back({side, face_of(level_, cell, side)});
  }
}

void Landscape::draw_ground(Renderer& renderer) {
  constexpr float kChunkRadius = 17;
  const Vec3 viewer = renderer.camera().at;
  const auto centre = [](int index, float height) {
    const Vec3 low = Box::around({index / kChunks * kChunkWidth, index % kChunks * kChunkWidth, 0}).low;
    return Vec3{low[0] + kChunkWidth / 2.0F, low[1] + kChunkWidth / 2.0F, height};
  };
  const auto range = [&](int index) { return distance(viewer, centre(index, viewer[2])); };

  visible_.clear();
  for (int index = 0; index < kChunks * kChunks; ++index) {
    const bool near = range(index) < kFogDistance + kChunkWidth / 2.0F;
    if (near && renderer.may_see(centre(index, Level::kHeight / 2.0F), kChunkRadius)) visible_.push_back(index);
  }
  std::sort(visible_.begin(), visible_.end(), [&](int a, int b) { return range(a) < range(b); });

  for (const int index : visible_) {
    if (chunks_[index].stale) build(index);
    for (const auto& [side, quad] : chunks_[index].ground) {
      if (is_turned_to(viewer, side, quad)) renderer.draw(quad);
    }
  }
}

void Landscape::draw_water(Renderer& renderer, float seconds) const {
  for (const int index : visible_) {
    for (const Face& face : chunks_[index].water) {
      Quad quad = face.quad;
      for (auto& [at, colour] : quad) {
        const float wave = std::sin(at[0] * 0.9F + seconds * 1.3F) * std::sin(at[1] * 0.7F + at[0] * 0.3F + seconds);
        if (face.side.is_top()) at[2] += 0.04F * wave - 0.12F;
        colour = mix(colour, kWhite, 0.08F + 0.08F * wave);
      }
      renderer.draw(quad, 0.72F);
    }
  }
}

}  // namespace cubes
