#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/machine.h"
#include "host/kernels.h"

namespace replicate::impl {

// A hashed grid that reports when an object may have come into a viewpoint's range, or has surely gone out of it.
//
// Objects and viewpoints are filed at an anchor, which catches up only when they have strayed 1.5% of a radius from it.
// So the distance between anchors is within 3% of a radius of the true one, and it changes rarely: what stays put or
// moves a little costs nothing. By that distance an object is near (within 1.03 radii, as all are that are truly within
// one), far (beyond 1.07, as all are that are truly beyond 1.1), or neither.
class Grid {
  struct Cell;
  using Coordinates = std::array<std::int32_t, 3>;

 public:
  // In radii of true distance.
  static constexpr float kSurelyNotNear = 1.062F;

  // An object's place in the grid, which the caller keeps for it in one array for all grids.
  struct Filing {
    Position anchor{};
    std::uint32_t item = 0;
    Cell* cell = nullptr;
  };

  // A viewpoint's place in the grid. It must not move in memory while placed.
  class Lens {
   public:
    float radius() const { return radius_; }
    bool is_near(const Position& anchor) const { return distance_squared(anchor, anchor_) <= zones_.near_squared; }
    bool is_far(const Position& anchor) const { return distance_squared(anchor, anchor_) > zones_.far_squared; }

   private:
    friend class Grid;
    Position anchor_{};
    float radius_ = 0;  // 0 while not placed.
    Zones zones_;
    std::vector<Index>* report_ = nullptr;
    Coordinates low_{};
    Coordinates high_{};
    // Its cells, with its place in each. One that covers too many to be listed in each is in `wide_` alone.
    std::vector<std::pair<Cell*, std::uint32_t>> cells_;
  };

  // What one worker's calls of `drift` leave to be done.
  struct Drifts {
    std::vector<std::pair<std::vector<Index>*, Index>> reports;
    std::vector<std::uint32_t> places;  // Scratch.

    void deliver();
  };

  // `flat_axis` is the one along which nothing has extent, or 3.
  Grid(std::vector<Filing>& filings, std::size_t flat_axis, const Kernels& kernels)
      : filings_(&filings), flat_axis_(flat_axis), kernels_(&kernels) {}

  void insert(Index object, const Position& at);
  void erase(Index object);
  bool has_strayed(Index object, const Position& at) const {
    return distance_squared(at, (*filings_)[object].anchor) > slack_squared_;
  }
  // Catches up with an object that has strayed. Workers may do so at once, for different objects. False, doing nothing,
  // if it has left its cell and so needs `refile`.
  bool drift(Index object, const Position& at, Drifts& drifts);
  void refile(Index object, const Position& at);
  // Hints for `drift`, in this order.
  static void preload_cell(const Filing& filing) { preload(filing.cell, sizeof(Cell)); }
  static void preload_blocks(const Filing& filing) {
    preload(filing.cell->lens_blocks.data(), sizeof(LensBlock));
    preload(&filing.cell->items[filing.item / kBlock], sizeof(Points));
  }

  // Objects that become near or far for this lens are appended to `report`, now and from now on.
  void place(Lens& lens, const Position& at, float radius, std::vector<Index>& report);
  // Does the same if the lens keeps its cells, and else nothing. Workers may do so at once, for different reports.
  bool glide(Lens& lens, const Position& at, float radius);
  void remove(Lens& lens);

  float cell_size() const { return cell_size_; }
  // Suits the cells and the slack to the lenses' radii, if those have changed much. Call after placing lenses.
  void tune(const std::vector<Position>& positions);

 private:
  struct Cell {
    Coordinates coordinates{};
    std::uint32_t item_count = 0;
    std::vector<ItemBlock> items;
    std::vector<LensBlock> lens_blocks;
    std::vector<Lens*> lenses;
  };

  Coordinates locate(const Position& at, float offset = 0) const;
  Cell& cell_at(const Coordinates& coordinates);
  void release_if_empty(Cell& cell);
  void file(Index object, const Position& at, Cell& cell);
  void report(const Cell& cell, Index object, const Position& from, const Position& to, Drifts& drifts) const;
  static void copy_lens(const Lens& lens, Cell& cell, std::uint32_t place);
  void subscribe(Lens& lens);
  void unsubscribe(Lens& lens);
  void sweep(const Lens& lens, const Sweep& sweep) const;
  static Sweep aim(Lens& lens, const Position& at, float radius);
  void rebuild(const std::vector<Position>& positions);

  std::vector<Filing>* filings_;
  std::size_t flat_axis_;
  const Kernels* kernels_;
  float cell_size_ = 64;
  float least_radius_ = 0;  // That the slack is fit for; 0 before there is a lens.
  float slack_squared_ = 1;
  bool radii_changed_ = false;
  boost::unordered_flat_map<Coordinates, Cell*> cells_;
  std::deque<Cell> storage_;
  std::vector<Cell*> spare_;
  std::vector<Lens*> lenses_;
  Cell wide_;
  Drifts drifts_;
};

}  // namespace replicate::impl
