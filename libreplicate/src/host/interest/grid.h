// The spatial grid, which reports when an object may have come into a viewpoint's range, or has surely gone out of it.
// SpatialIndex tells it of every move at the end of a step. When the tick is flushed, Relevance checks the reported
// objects, and need not measure every object for every client.
//
// The grid lists each object and viewpoint at an anchor, which is a position near its true one. An anchor must move
// only when the true position is further from it than the slack, which is 1.5% of a radius. So whatever stays put, or
// moves only a little, costs nothing, and the distance between two anchors is within 3% of a radius of the true
// distance.
//
// By the distance between anchors, an object is near, far or neither. It is near within 1.03 radii, which includes all
// that are truly within one radius. It is far beyond 1.07 radii, which includes all that are truly beyond 1.1. An
// object is reported whenever it becomes near or becomes far.
//
// The cells are those of an octree, and each viewpoint is listed in the few that it reaches, of a size that suits its
// radius. When an object's anchor moves, it is measured against the viewpoints in its own cell and in those above. When
// a viewpoint's anchor moves, it is measured against the objects in its cells.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/bit_set.h"
#include "host/interest/octree.h"

namespace replicate::impl {

struct Viewpoint;

// A viewpoint as one grid knows it. Cells point to it, so it must not move in memory while it is placed.
class Observer {
 public:
  float radius() const { return radius_; }
  const Viewpoint& viewpoint() const { return *viewpoint_; }
  bool reports_to(const std::vector<Index>& report) const { return report_ == &report; }
  // These two take an object's anchor, and the factor on its squared distances.
  bool is_near(const Position& anchor, float scale) const {
    return distance_squared(anchor, anchor_) * scale <= zones_.near_squared;
  }
  bool is_far(const Position& anchor, float scale) const {
    return distance_squared(anchor, anchor_) * scale > zones_.far_squared;
  }

 private:
  friend class Grid;
  Position anchor_{};
  float radius_ = 0;  // It is 0 while the observer is not placed.
  Zones zones_;
  std::vector<Index>* report_ = nullptr;  // Its connection's list of objects to check.
  const Viewpoint* viewpoint_ = nullptr;
  Box span_;                                            // The low corners of its first and last cells.
  std::vector<std::pair<Cell*, std::uint32_t>> cells_;  // Each with this observer's index in it.
};

// Types with different radii may share a grid. An object that is seen from less than the observer's radius has a scale
// above 1, which multiplies its squared distances.
class Grid {
 public:
  // An object whose true distance is more radii than this is not near, wherever the anchors lie.
  static constexpr float kSurelyNotNear = 1.062F;

  // The reports from one worker's calls of `try_move_anchor`. Workers may not append to the connections' lists at once,
  // so `deliver` does that when they have all finished.
  struct PendingReports {
    std::vector<std::pair<std::vector<Index>*, Index>> reports;
    std::vector<std::uint32_t> indices;  // Scratch.

    void deliver();
  };

  // `flat_axis` is the axis along which all objects are at 0, or 3 if there is none. No object is seen from less than
  // `least_ratio` times an observer's radius.
  Grid(GridEntries& entries, std::size_t flat_axis, float least_ratio, const Kernels& kernels)
      : entries_(&entries), flat_axis_(flat_axis), least_ratio_(least_ratio), kernels_(&kernels), tree_(entries) {}

  // Takes the object's position from its GridEntry, and reports it to every observer that has it near.
  void insert(Index object, float scale);
  void erase(Index object);
  bool needs_new_anchor(const GridEntry& entry) const {
    return distance_squared(entry.at, entry.anchor) > slack_squared_;
  }
  // For `needs_new_anchor`, among so many grids that they do not all stay in the processor's cache.
  void prefetch_slack() const { prefetch_memory(&slack_squared_); }
  // The object must need a new anchor.
  Position next_anchor(const GridEntry& entry) const;
  // Moves an object's anchor within its cell. Workers may call it at once, for different objects. Returns false, and
  // does nothing, if the anchor would leave the cell. Then `move_to_other_cell` is needed, which changes the tree.
  bool try_move_anchor(Index object, const Position& anchor, PendingReports& pending);
  void move_to_other_cell(Index object, const Position& anchor);
  // Call it when an object has moved off its anchor, and is not yet listed as such.
  void add_off_anchor(Index object);
  // Reports the object to every observer that has it near.
  void announce(Index object);
  // These two prefetch for `try_move_anchor`. The second reads the cell, so call the first earlier.
  static void prefetch_cell(const GridEntry& entry) {
    prefetch_memory(entry.cell, sizeof(Cell) - sizeof(Cell::children));
  }
  static void prefetch_blocks(const GridEntry& entry) {
    prefetch_memory(entry.cell->observer_blocks.data(), sizeof(ObserverBlock));
    prefetch_memory(&entry.cell->items[entry.item / kBlock], sizeof(ItemBlock));
    prefetch_memory(entry.cell->observers.data());
  }

  // Adds or moves an observer. Objects that become near or far for it are appended to `report`, both in this call and
  // whenever they move later.
  void place_observer(Observer& observer, const Viewpoint& viewpoint, const Position& to, float radius,
                      std::vector<Index>& report);
  // Does the same as `place_observer` if the observer keeps its radius and its cells. Otherwise it returns false and
  // does nothing. Workers may call it at once, for observers with different reports.
  bool try_move_observer(Observer& observer, const Position& to, float radius);
  void remove_observer(Observer& observer);
  // Reports the objects that may be truly within the observer's radius of `to`, and were not within `old_radius` of
  // `from`.
  void report_entering(const Observer& observer, const Position& from, float old_radius, const Position& to) const;
  // Suits the slack to the observers' radii. Call it after placing observers.
  void suit_slack();
  // Does the upkeep of so many steps, which is a share of the work for each object and at least `least` of them.
  // `edited` has the objects that were edited since the last send.
  void tidy(const BitSet& edited, std::size_t steps, std::size_t least);

  // Calls visit(observers) for each cell that holds this position, from the root down. Every observer that is not far
  // from the position is in exactly one of those cells.
  template <class Visit>
  void for_observers_at(const Position& at, Visit visit) const {
    const Cell* cell = tree_.root().contains(at) ? &tree_.root() : nullptr;
    for (; cell != nullptr; cell = cell->children[cell->octant(at)].get()) visit(cell->observers);
  }
  // Appends the objects that may be within the box.
  void find_objects(Box box, std::vector<Index>& objects) const;
  // The size of the cells for an observer of middling radius.
  float cell_size() const;
  bool has_observers() const { return !radii_.empty(); }

 private:
  // An observer before and after a change, in the world's coordinates.
  struct Move {
    Position from;
    Position to;
    Zones old_zones;
    Zones zones;
  };

  double cell_size_for(float radius) const;
  Box reach_of(const Position& at, float radius) const;
  Box span_of(const Position& at, float radius) const;
  void report_object_move(const GridEntry& entry, Index object, const Position& from, const Position& to,
                          PendingReports& pending) const;
  void reset_anchor(Index object);
  void remove_off_anchor(GridEntry& entry);
  static void copy_observer(const Observer& observer, Cell& cell, std::uint32_t index);
  void remove_from_cell(Cell& cell, std::uint32_t index);
  void report_observer_move(const Observer& observer, const Move& move) const;
  void find_crossing_under(const Cell& cell, const Move& move, double inner, double outer,
                           std::vector<Index>& report) const;
  Position next_anchor(const Observer& observer, const Position& at, float radius) const;
  static Move set_anchor(Observer& observer, const Position& at, float radius);
  void count_radius(float radius, int change);

  GridEntries* entries_;
  std::size_t flat_axis_;
  float least_ratio_;
  const Kernels* kernels_;
  double slack_squared_ = 1;
  double largest_cell_ = 0;  // No larger cell has an observer, unless it is a leaf.
  Octree tree_;
  std::map<float, int> radii_;       // How many observers have each radius.
  std::vector<Index> off_anchor_;    // The objects that may not be exactly at their anchors.
  std::size_t next_off_anchor_ = 0;  // Where in that list `tidy` carries on.
  PendingReports pending_;
  std::vector<Cell*> covered_;  // Scratch.
};

}  // namespace replicate::impl
