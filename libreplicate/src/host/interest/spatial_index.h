#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <replicate/c/host.h>

#include "host/interest/grid.h"
#include "host/interest/interest.h"

namespace replicate::impl {

// Where objects and viewpoints are. Types without a radius share one grid, and the others share one with those whose
// radius is within a factor of two.
class SpatialIndex {
 public:
  enum class Range : std::uint8_t { Far, Lingering, Near, Within };

  struct Reach {
    float distance = 0;
    float radius = 0;
  };

  // One worker's part in a step's moves.
  struct Moves {
    std::vector<Index> needing_anchors;
    std::vector<Index> migrants;  // To other cells.
    std::vector<Index> starters;  // Those that were at their anchors.
    Grid::PendingReports drifts;
  };

  SpatialIndex(const Schema& schema, const Store& store, rep_axes axes, const Kernels& kernels);

  void add(Index object);
  // Workers may call these two at once, for different objects: the first for each, and the second after a batch.
  void move(Index object, Moves& moves) {
    const SpatialType& spatial = types_[store_->type_index(object)];
    if (spatial.axes.empty()) return;
    GridEntry& entry = entries_[object];
    if (!read(spatial.axes, store_->value(object), entry.at) || !spatial.by_distance) return;
    if (spatial.grid->needs_new_anchor(entry)) moves.needing_anchors.push_back(object);
    if (entry.off_anchor_index == GridEntry::kAtAnchor && entry.at != entry.anchor) moves.starters.push_back(object);
  }
  void drift(Moves& moves);
  // When every worker is done: the first for each of them, and then the second.
  void collect(Moves& moves);
  void finish_moves();
  void remove(Index object);
  // Has the object checked for every connection with a viewpoint near it.
  void announce(Index object);

  // False, leaving `at` alone, if the position is not finite. Drops the axis that distance ignores.
  bool read(const Type& type, const void* value, Position& at) const { return read(axes_of(type), value, at); }
  Position project(Position at) const;

  // The end of a step brings each connection's viewpoints to where they now are. Workers may make the first call at
  // once for different connections, and it is true if that was all. Otherwise the other two follow, in this order, with
  // `end_step` between them.
  bool glide_viewpoints(Interest& interest);
  void place_viewpoints(Interest& interest);
  void finish_viewpoints(Interest& interest) const;
  void end_step();
  void remove_viewpoints(Interest& interest);
  // Hints for the first of those calls, in this order.
  static void prefetch_viewpoint(const Interest& interest) {
    if (!interest.viewpoints.all().empty()) prefetch_memory(interest.viewpoints.all().front().get(), sizeof(Viewpoint));
  }
  void prefetch_followed(const Interest& interest) const {
    if (!interest.viewpoints.all().empty())
      prefetch_memory(entries_.find(index_of(interest.viewpoints.all().front()->follows)));
  }

  // Objects that were edited, spawned or destroyed since the last send.
  void note_touched(std::span<const Index> objects);
  void forget_touched();
  BoundaryObject boundary_object(Index object) const {
    return {object, types_[store_->type_index(object)].radius, entries_[object].at};
  }
  // Drops from the fringe what is no longer near, and lists what has come within a radius to be checked.
  void check_boundary(Interest& interest) const;

  // By the viewpoint that has it nearest.
  Range range(const Interest& interest, Index object) const;
  // From the viewpoint that has it nearest in radii. Nothing if `range` has none to go by.
  std::optional<Reach> reach(const Interest& interest, Index object) const;
  // As of the last step. Null if its type has none.
  const Position* position(Index object) const {
    return types_[store_->type_index(object)].axes.empty() ? nullptr : &entries_[object].at;
  }
  // Null if distance does not decide for this type.
  const Grid* grid(const Type& type) const {
    return types_[type.index].by_distance ? types_[type.index].grid : nullptr;
  }
  // Appends every object that has a position within the box, and some others.
  void find_objects(const Box& box, std::vector<Index>& objects) const;
  void prefetch(Index object) const {
    prefetch_memory(entries_.find(object));
    store_->prefetch_place(object);
  }
  // Appends the connections that have a message at this position within a viewpoint's radius, or the type's. One may be
  // listed more than once.
  void find_nearby(const Type& type, const Position& at, std::vector<rep_connection>& connections) const;
  // From 1.1 at a viewpoint to about 0.2 at the edge of its range.
  float closeness(const Interest& interest, Index object) const {
    const SpatialType& spatial = types_[store_->type_index(object)];
    const auto& viewpoints = interest.viewpoints.all();
    if (spatial.axes.empty() || viewpoints.empty()) return 1.1F;
    const Position& at = entries_[object].at;
    // A viewpoint that is being removed has no radius, which must not make the result NaN.
    if (viewpoints.size() != 1 || viewpoints.front()->radius == 0)
      return 1 / (1 + 12 * nearest_of_several(interest, spatial, at)) + 0.1F;
    // The same, with one division.
    const double radius = spatial.radius > 0 ? spatial.radius : viewpoints.front()->radius;
    const double share = radius * radius / (radius * radius + 12 * distance_squared(at, viewpoints.front()->at));
    return static_cast<float>(share) + 0.1F;
  }
  void trim() { trim_scratch(touched_list_, changing_cell_, leaving_anchor_); }

 private:
  // Where in a struct each coordinate lies.
  struct Axes {
    static constexpr std::uint32_t kNone = UINT32_MAX;
    std::array<std::uint32_t, 3> offsets{kNone, kNone, kNone};
    std::array<Scalar, 3> scalars{};

    bool empty() const { return offsets[0] == kNone; }
  };

  struct SpatialType {
    Axes axes;
    bool by_distance = false;  // Distance decides who sees it.
    Grid* grid = nullptr;      // Null if it has no position.
    std::size_t grid_index = 0;
    float radius = 0;  // 0 for the viewpoint's.
    float scale = 1;
  };

  // With no more viewpoints than this, measuring from each is quicker than asking the grid.
  static constexpr std::size_t kFewViewpoints = 8;

  Axes axes_of(const Type& type) const;
  std::size_t grid_for(float radius) const;
  float observer_radius(std::size_t grid, float viewpoint_radius) const {
    return radii_[grid] > 0 ? radii_[grid] : viewpoint_radius;
  }
  Grid& grid_of(Index object) const { return *types_[store_->type_index(object)].grid; }
  static bool read(const Axes& axes, const void* value, Position& at) {
    const auto coordinate = [&](std::size_t axis) -> double {
      if (axes.offsets[axis] == Axes::kNone) return 0;
      const void* from = offset_by(value, axes.offsets[axis]);
      if (axes.scalars[axis] == Scalar::F32) [[likely]]
        return load<float>(from);
      return load<double>(from);
    };
    const double x = coordinate(0);
    const double y = coordinate(1);
    const double z = coordinate(2);
    // Keeps squared distances finite as floats.
    const bool finite = std::abs(x) + std::abs(y) + std::abs(z) < 1e18;
    if (finite) at = {x, y, z};
    return finite;
  }
  void follow_objects(Viewpoints& viewpoints) const;
  template <class Measure>
  void check_boundary(Interest& interest, bool stale, Measure measure) const;
  static float radii_squared(const Viewpoint& viewpoint, const SpatialType& spatial, const Position& at) {
    const float radius = spatial.radius > 0 ? spatial.radius : viewpoint.radius;
    return static_cast<float>(distance_squared(at, viewpoint.at)) / (radius * radius);
  }
  static float nearest_of_several(const Interest& interest, const SpatialType& spatial, const Position& at);
  template <class Visit>
  static void for_viewpoints_near(const Interest& interest, const Grid& grid, const Position& at, Visit visit);

  const Store* store_;
  std::size_t ignored_axis_;
  std::vector<SpatialType> types_;
  std::vector<float> radii_;  // By grid, rising: the largest of its types', or 0 for the viewpoint's.
  GridEntries entries_;
  std::deque<Grid> grids_;
  std::vector<Index> changing_cell_;
  std::vector<Index> leaving_anchor_;
  BitSet touched_;
  std::vector<Index> touched_list_;  // The same, perhaps more than once.
};

}  // namespace replicate::impl
