#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <replicate/c/host.h>

#include "host/connection.h"
#include "host/grid.h"

namespace replicate::impl {

// Where objects and viewpoints are. Types that are seen from the same distance share a grid.
class Space {
 public:
  enum class Range : std::uint8_t { Far, Lingering, Near, Within };

  struct Reach {
    float distance = 0;
    float radius = 0;
  };

  // One worker's part in a step's moves.
  struct Moves {
    std::vector<Index> strays;
    std::vector<Index> migrants;  // To other cells.
    Grid::Drifts drifts;
  };

  Space(const Schema& schema, const Store& store, rep_axes axes, const Kernels& kernels);

  void add(Index object);
  // Workers may call these two at once, for different objects: the first for each, and the second after a batch.
  void move(Index object, Moves& moves) {
    const Placed& placed = types_[store_->type_index(object)];
    Position at;
    if (placed.axes.empty() || !read(placed.axes, store_->value(object), at)) return;
    positions_[object] = {at[0], at[1], at[2]};
    if (placed.grid != nullptr && placed.grid->has_strayed(object, at)) moves.strays.push_back(object);
  }
  void drift(Moves& moves);
  // When every worker is done.
  void finish(Moves& moves);
  void remove(Index object);

  // False, leaving `at` alone, if the position is not finite. Drops the axis that distance ignores.
  bool read(const Type& type, const void* value, Position& at) const { return read(axes_of(type), value, at); }
  Position project(Position at) const;

  // Brings a connection's viewpoints to where they now are, and drops those with a radius of 0.
  void place_viewpoints(Interest& interest);
  // The usual part of that, which workers may do at once for different connections. False if some is left.
  bool glide_viewpoints(Interest& interest);
  void tune();

  // Objects that were edited, spawned or destroyed since the last send.
  void note_touched(Index object) { touched_.set(object); }
  void forget_touched() { touched_.assign(positions_.size()); }
  Fringe fringe_of(Index object) const {
    return {object, types_[store_->type_index(object)].radius, positions_[object]};
  }
  // Drops from the fringe what is no longer near, and lists what has come within a radius to be checked.
  void sift_fringe(Interest& interest) const;

  // By the viewpoint that has it nearest.
  Range range(const Interest& interest, Index object) const;
  // From the viewpoint that has it nearest in radii. Nothing if `range` has none to go by.
  std::optional<Reach> reach(const Interest& interest, Index object) const;
  // As of the last step. Null if its type has none.
  const Position* position(Index object) const {
    return types_[store_->type_index(object)].axes.empty() ? nullptr : &positions_[object];
  }
  // Null if distance does not decide for this type.
  const Grid* grid(const Type& type) const { return types_[type.index].grid; }
  bool has_grids() const { return !grids_.empty(); }
  void preload(Index object) const {
    impl::preload(&positions_[object]);
    impl::preload(&filings_[object]);
    store_->preload_place(object);
  }
  // Whether a message at this position is within a viewpoint's radius, or the type's.
  static bool covers(const Interest& interest, const Type& type, const Position& at);
  // From 1.1 at a viewpoint to about 0.2 at the edge of its range.
  float closeness(const Interest& interest, Index object) const;

 private:
  // Where in a struct each coordinate lies.
  struct Axes {
    static constexpr std::uint32_t kNone = UINT32_MAX;
    std::array<std::uint32_t, 3> offsets{kNone, kNone, kNone};
    std::array<Scalar, 3> scalars{};

    bool empty() const { return offsets[0] == kNone; }
  };

  Axes axes_of(const Type& type) const;
  Grid& grid_of(Index object) const { return *types_[store_->type_index(object)].grid; }
  static bool read(const Axes& axes, const void* value, Position& at) {
    const auto coordinate = [&](std::size_t axis) -> float {
      if (axes.offsets[axis] == Axes::kNone) return 0;
      const void* from = offset_by(value, axes.offsets[axis]);
      if (axes.scalars[axis] == Scalar::F32) [[likely]]
        return load<float>(from);
      return static_cast<float>(std::clamp(load<double>(from), -1e19, 1e19));
    };
    const float x = coordinate(0);
    const float y = coordinate(1);
    const float z = coordinate(2);
    // Keeps squared distances finite.
    const bool finite = std::abs(x) + std::abs(y) + std::abs(z) < 1e18F;
    if (finite) at = {x, y, z};
    return finite;
  }

  struct Placed {
    Axes axes;
    Grid* grid = nullptr;  // Null if distance does not decide for this type.
    std::size_t lens = 0;
    float radius = 0;
  };

  const Store* store_;
  std::size_t ignored_axis_;
  std::vector<Placed> types_;
  std::vector<float> radii_;  // By grid; 0 for the viewpoint's.
  std::deque<Grid> grids_;
  std::vector<Position> positions_;
  std::vector<Grid::Filing> filings_;
  BitSet touched_;
};

}  // namespace replicate::impl
