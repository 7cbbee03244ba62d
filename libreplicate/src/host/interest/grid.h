#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/bit_set.h"
#include "host/interest/octree.h"

namespace replicate::impl {

struct Viewpoint;

// A viewpoint's place in one grid. It must not move in memory while placed.
class Observer {
 public:
  float radius() const { return radius_; }
  const Viewpoint& viewpoint() const { return *viewpoint_; }
  bool reports_to(const std::vector<Index>& report) const { return report_ == &report; }
  // For an object's anchor, and the factor on its squared distances.
  bool is_near(const Position& anchor, float scale) const {
    return distance_squared(anchor, anchor_) * scale <= zones_.near_squared;
  }
  bool is_far(const Position& anchor, float scale) const {
    return distance_squared(anchor, anchor_) * scale > zones_.far_squared;
  }

 private:
  friend class Grid;
  Position anchor_{};
  float radius_ = 0;  // 0 while not placed.
  Zones zones_;
  std::vector<Index>* report_ = nullptr;
  const Viewpoint* viewpoint_ = nullptr;
  Box span_;                                            // The corners of its first and last cells.
  std::vector<std::pair<Cell*, std::uint32_t>> cells_;  // With its place in each.
};

// A grid that reports when an object may have come into a viewpoint's range, or has surely gone out of it.
//
// Objects and viewpoints are filed at an anchor, which catches up only when they have strayed 1.5% of a radius from it.
// So the distance between anchors is within 3% of a radius of the true one, and it changes rarely: what stays put or
// moves a little costs nothing. By that distance an object is near (within 1.03 radii, as all are that are truly within
// one), far (beyond 1.07, as all are that are truly beyond 1.1), or neither.
//
// The cells are those of an octree, and each lens is listed in a few that suit its own radius. An object that is seen
// from less than the lens's radius has a scale above 1, which multiplies its squared distances.
class Grid {
 public:
  // In radii of true distance.
  static constexpr float kSurelyNotNear = 1.062F;

  // What one worker's calls of `drift` leave to be done.
  struct PendingReports {
    std::vector<std::pair<std::vector<Index>*, Index>> reports;
    std::vector<std::uint32_t> indices;  // Scratch.

    void deliver();
  };

  // `flat_axis` is the one along which nothing has extent, or 3. No object is seen from less than `least_share` of a
  // lens's radius.
  Grid(GridEntries& entries, std::size_t flat_axis, float least_ratio, const Kernels& kernels)
      : entries_(&entries), flat_axis_(flat_axis), least_ratio_(least_ratio), kernels_(&kernels), tree_(entries) {}

  // These take the object's position from its filing.
  void insert(Index object, float scale);
  void erase(Index object);
  bool needs_new_anchor(const GridEntry& entry) const {
    return distance_squared(entry.at, entry.anchor) > slack_squared_;
  }
  // For an object that has strayed.
  Position next_anchor(const GridEntry& entry) const;
  // Moves an object's anchor. Workers may do so at once, for different objects. False, doing nothing, if the anchor
  // leaves its cell and so needs `refile`.
  bool try_move_anchor(Index object, const Position& anchor, PendingReports& pending);
  void move_to_other_cell(Index object, const Position& anchor);
  // Call for an object that has moved and is not yet listed as adrift.
  void add_off_anchor(Index object);
  // Reports the object to every lens that has it near.
  void announce(Index object);
  // Hints for `drift`, in this order.
  static void prefetch_cell(const GridEntry& entry) {
    prefetch_memory(entry.cell, sizeof(Cell) - sizeof(Cell::children));
  }
  static void prefetch_blocks(const GridEntry& entry) {
    prefetch_memory(entry.cell->observer_blocks.data(), sizeof(ObserverBlock));
    prefetch_memory(&entry.cell->items[entry.item / kBlock], sizeof(ItemBlock));
    prefetch_memory(entry.cell->observers.data());
  }

  // Objects that become near or far for this lens are appended to `report`, now and from now on.
  void place_observer(Observer& observer, const Viewpoint& viewpoint, const Position& to, float radius,
                      std::vector<Index>& report);
  // Does the same if the lens keeps its cells, and else nothing. Workers may do so at once, for different reports.
  bool try_move_observer(Observer& observer, const Position& to, float radius);
  void remove_observer(Observer& observer);
  // Reports the objects that may be truly within the lens's radius of `to`, and were not within `old_radius` of `from`.
  void report_entering(const Observer& observer, const Position& from, float old_radius, const Position& to) const;
  // Suits the slack to the lenses' radii. Call after placing lenses, with the objects that were edited lately.
  void end_step(const BitSet& edited);

  // Calls visit(lenses) for each cell at this position. Every lens that is not far from it is in just one of them.
  template <class Visit>
  void for_observers_at(const Position& at, Visit visit) const {
    const Cell* cell = tree_.root().contains(at) ? &tree_.root() : nullptr;
    for (; cell != nullptr; cell = cell->children[cell->octant(at)].get()) visit(cell->observers);
  }
  // Appends the objects that may be within the box.
  void find_objects(Box box, std::vector<Index>& objects) const;
  // That of a lens of middling radius.
  float cell_size() const;

 private:
  // A lens as it was and as it is.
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
  double largest_cell_ = 0;  // No larger one has a lens, unless it is a leaf.
  Octree tree_;
  std::map<float, int> radii_;  // How many lenses have each.
  std::vector<Index> off_anchor_;
  std::size_t next_off_anchor_ = 0;
  PendingReports pending_;
  std::vector<Cell*> covered_;  // Scratch.
};

}  // namespace replicate::impl
