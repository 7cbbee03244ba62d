// Knows where the host's objects and viewpoints are, and answers every question about the distance between them. At the
// end of a step it reads the positions of the edited objects, and moves them and the viewpoints in its grids. When the
// tick is flushed, Relevance asks it which objects are in range, and the scheduler asks how close they are.
//
// A grid reports an object once, when it becomes near, and it may then still lie just outside the radius. Relevance
// keeps such objects in the connection's boundary list, and `check_boundary` measures them exactly until they come
// within the radius or cease to be near.
#pragma once

#include <optional>
#include <vector>

#include <replicate/c/host.h>

#include "codec/value/fields.h"
#include "host/interest/interest.h"
#include "host/interest/space_grids.h"

namespace replicate::impl {

// Types without a radius of their own share one grid. The other types share a grid with those whose radius is within a
// factor of two. Each space has such a set of grids.
class SpatialIndex {
 public:
  // Within means truly within the radius. Near and Far are as the grid judges by anchors, and Lingering lies between
  // those two. An object enters a view only when it is Within, and leaves only when it is Far.
  enum class Range : std::uint8_t { Far, Lingering, Near, Within };

  // An object's true distance from a viewpoint, and the radius that applies to it.
  struct Reach {
    float distance = 0;
    float radius = 0;
  };

  // What one worker has found in the objects that it moved, and must leave for later.
  struct Moves {
    std::vector<Index> needing_anchors;  // The objects that have gone too far from their anchors.
    std::vector<Index> changing_cell;    // The objects whose new anchors lie in other cells.
    std::vector<Index> leaving_anchor;   // The objects that were exactly at their anchors until this step.
    Grid::PendingReports pending;
  };

  SpatialIndex(const Schema& schema, const Store& store, rep_axes axes, const Kernels& kernels);

  void add(Index object, rep_space space);
  // Moves an object to the grids of another space. No move of it may be unfinished.
  void set_space(Index object, rep_space space);
  // Reads an object's new position from the struct `value`. Workers may call it at once, for different objects.
  void move(Index object, const void* value, Moves& moves) {
    const SpatialType& spatial = types_[store_->type_index(object)];
    if (spatial.axes.empty()) return;
    GridEntry& entry = entries_[object];
    if (!read(spatial.axes, value, entry.at) || !spatial.by_distance) return;
    if (grid_of(object, spatial).needs_new_anchor(entry)) moves.needing_anchors.push_back(object);
    if (entry.off_anchor_index == GridEntry::kAtAnchor && entry.at != entry.anchor)
      moves.leaving_anchor.push_back(object);
  }
  // Gives new anchors to the objects that need them. Each worker calls it after a batch of moves.
  void move_anchors(Moves& moves);
  // When every worker has finished, call `collect` for each of them, and then `finish_moves` once.
  void collect(Moves& moves);
  void finish_moves();
  // Does all three, for moves that were made on one thread.
  void finish_moves(Moves& moves) {
    move_anchors(moves);
    collect(moves);
    finish_moves();
  }
  void remove(Index object);
  // Has the object checked for every connection with a viewpoint near it.
  void announce(Index object);

  // Reads a struct's position, without the axis that distance ignores. Returns false, and leaves `at` alone, if the
  // position is not finite.
  bool read(const Type& type, const void* value, Position& at) const { return read(axes_of(type), value, at); }
  // Sets the axis that distance ignores to 0.
  Position project(Position at) const;

  // At the end of a step, this moves a connection's viewpoints as far as it can without changing any cell's list.
  // Workers may call it at once, for different connections. It returns true if nothing is left to do. Otherwise call
  // `place_viewpoints` on one thread, and after `end_step`, call `finish_viewpoints`.
  bool try_move_viewpoints(Interest& interest);
  void place_viewpoints(Interest& interest);
  void finish_viewpoints(Interest& interest) const;
  void end_step();
  void remove_viewpoints(Interest& interest);
  // Has a connection's viewpoints placed afresh, in the grids of this space. Those then report all that is near.
  void reset_viewpoints(Interest& interest, rep_space space);
  // These two prefetch for `try_move_viewpoints`. The second reads the viewpoint, so call the first earlier.
  static void prefetch_viewpoint(const Interest& interest) {
    if (!interest.viewpoints.all().empty()) prefetch_memory(interest.viewpoints.all().front().get(), sizeof(Viewpoint));
  }
  void prefetch_followed(const Interest& interest) const {
    if (!interest.viewpoints.all().empty())
      prefetch_memory(entries_.find(index_of(interest.viewpoints.all().front()->follows)));
  }

  // The touched objects are those that were edited, spawned or destroyed since the last send.
  void note_touched(std::span<const Index> objects);
  void forget_touched();
  BoundaryObject boundary_object(Index object) const {
    return {object, types_[store_->type_index(object)].radius, entries_[object].at};
  }
  // Drops from a connection's boundary list the objects that are no longer near. Those that have come within a radius
  // are dropped too, and are listed for Relevance to check.
  void check_boundary(Interest& interest) const;

  // Returns the best range that any of the connection's viewpoints gives the object.
  Range range(const Interest& interest, Index object) const;
  // Measures from the viewpoint that is the fewest radii from the object. Returns nothing if distance does not decide
  // for the type, or if no viewpoint has been placed.
  std::optional<Reach> reach(const Interest& interest, Index object) const;
  // The object's position at the end of the last step, or null if its type has none.
  const Position* position(Index object) const {
    return types_[store_->type_index(object)].axes.empty() ? nullptr : &entries_[object].at;
  }
  // As rep_inspect_cell_size.
  float cell_size(const Type& type) const;
  // Appends every object that has a position within the box, and some others.
  void find_objects(const Box& box, std::vector<Index>& objects) const;
  void prefetch(Index object) const {
    prefetch_memory(entries_.find(object));
    store_->prefetch_entry(object);
    if (object < placements_.size() && placements_[object].grid != nullptr) placements_[object].grid->prefetch_slack();
  }
  // Appends the connections that are in range of a message at this position. The radius is the type's, or else each
  // viewpoint's. A connection may be listed more than once. The space may be REP_ALL_SPACES.
  void find_nearby(const Type& type, rep_space space, const Position& at,
                   std::vector<rep_connection>& connections) const;
  // The factor by which distance scales an object's priority. It falls from 1.1 at a viewpoint to about 0.2 at the edge
  // of its radius.
  float closeness(const Interest& interest, Index object) const {
    const SpatialType& spatial = types_[store_->type_index(object)];
    const auto& viewpoints = interest.viewpoints.all();
    if (spatial.axes.empty() || viewpoints.empty() || set_of(object) != interest.grids) return 1.1F;
    const Position& at = entries_[object].at;
    // A viewpoint that is being removed has no radius, which must not make the result NaN.
    if (viewpoints.size() != 1 || viewpoints.front()->radius == 0)
      return 1 / (1 + 12 * nearest_of_several(interest, spatial, at)) + 0.1F;
    // This is the same formula, rearranged to need only one division.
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
    // These are set if the position is part of something that may be absent. The object then stays where it was.
    const Layout* layout = nullptr;
    const Variable* first = nullptr;

    bool empty() const { return offsets[0] == kNone; }
  };

  // How the objects of one type are placed.
  struct SpatialType {
    Axes axes;
    bool by_distance = false;    // Distance decides who sees them, so they are listed in the grid.
    Grid* grid = nullptr;        // Its grid in space 0, or null if the type has no position.
    std::size_t grid_index = 0;  // Also the index of that grid's observer in a Viewpoint.
    float radius = 0;            // It is 0 if the viewpoint's radius applies.
    float scale = 1;             // The factor on their squared distances in that grid.
  };

  // Where an object is placed. Both are null in space 0. The grid is one of the set's, and is kept because every move
  // needs it.
  struct Placement {
    GridSet* set = nullptr;
    Grid* grid = nullptr;
  };

  // With no more viewpoints than this, measuring from each is quicker than asking the grid.
  static constexpr std::size_t kFewViewpoints = 8;

  Axes axes_of(const Type& type) const;
  std::size_t grid_for(float radius) const;
  float observer_radius(std::size_t grid, float viewpoint_radius) const {
    return radii_[grid] > 0 ? radii_[grid] : viewpoint_radius;
  }
  // Null stands for the set of space 0.
  GridSet* set_of(Index object) const { return object < placements_.size() ? placements_[object].set : nullptr; }
  const GridSet& grids_of(const Interest& interest) const {
    return interest.grids != nullptr ? *interest.grids : grids_.first();
  }
  Grid& grid_of(Index object, const SpatialType& spatial) const {
    return object < placements_.size() && placements_[object].grid != nullptr ? *placements_[object].grid
                                                                              : *spatial.grid;
  }
  Grid& grid_of(Index object) const { return grid_of(object, types_[store_->type_index(object)]); }
  SpaceGrids make_grids(const Schema& schema, const Kernels& kernels);
  void enter_space(Index object, rep_space space);
  void leave_space(Index object);
  static bool read(const Axes& axes, const void* value, Position& at) {
    const auto coordinate = [&](std::size_t axis) -> double {
      if (axes.offsets[axis] == Axes::kNone) return 0;
      const void* from = offset_by(value, axes.offsets[axis]);
      if (axes.scalars[axis] == Scalar::F32) [[likely]]
        return load<float>(from);
      return load_number(axes.scalars[axis], from);
    };
    if (axes.first != nullptr && !is_present(*axes.layout, *axes.first, value)) [[unlikely]]
      return false;
    const double x = coordinate(0);
    const double y = coordinate(1);
    const double z = coordinate(2);
    // This limit keeps squared distances finite as floats.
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
  float nearest_of_several(const Interest& interest, const SpatialType& spatial, const Position& at) const;
  template <class Visit>
  static void for_viewpoints_near(const Interest& interest, const Grid& grid, const Position& at, Visit visit);

  const Store* store_;
  std::size_t ignored_axis_;
  std::vector<SpatialType> types_;
  // The radius of each grid, in rising order. It is the largest of its types' radii, or 0 for the viewpoint's own.
  std::vector<float> radii_;
  GridEntries entries_;
  SpaceGrids grids_;
  std::vector<Placement> placements_;  // By object, up to the last that has been in another space than 0.
  std::vector<Index> changing_cell_;
  std::vector<Index> leaving_anchor_;
  BitSet touched_;
  std::vector<Index> touched_list_;  // The objects in `touched_`, some perhaps more than once.
};

}  // namespace replicate::impl
