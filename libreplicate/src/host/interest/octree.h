// The cells of a Grid, and which objects are in each. The grid changes the tree at the end of a step, as objects and
// observers come, go and move.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/paged_array.h"
#include "host/interest/kernels.h"

namespace replicate::impl {

class Observer;

// A box includes its faces.
struct Box {
  Position low{};
  Position high{};
};

// A cube whose edge is a power of two. Objects are listed only in leaves. An observer is listed in cells whose size
// suits its radius, which need not be leaves.
struct Cell {
  bool contains(const Position& at) const {
    const auto spans = [&](std::size_t axis) { return at[axis] >= low[axis] && at[axis] < low[axis] + size; };
    return spans(0) && spans(1) && spans(2);
  }
  bool overlaps(const Box& box) const {
    const auto meets = [&](std::size_t axis) {
      return box.high[axis] >= low[axis] && box.low[axis] < low[axis] + size;
    };
    return meets(0) && meets(1) && meets(2);
  }
  Offset offset(const Position& at) const {
    return {static_cast<float>(at[0] - low[0]), static_cast<float>(at[1] - low[1]), static_cast<float>(at[2] - low[2])};
  }
  // Which child holds this position. Bit i of the result is set for the upper half of axis i.
  std::size_t octant(const Position& at) const {
    const auto upper = [&](std::size_t axis) { return std::size_t{at[axis] >= low[axis] + size / 2} << axis; };
    return upper(0) | upper(1) | upper(2);
  }
  Index object(std::uint32_t item) const { return items[item / kBlock].objects[item % kBlock]; }

  Position low{};
  double size = 0;
  std::vector<ItemBlock> items = {};  // The objects. An item is an object's index in this list, counted in lanes.
  std::uint32_t item_count = 0;
  bool split = false;  // It is not a leaf.
  Cell* parent = nullptr;
  std::vector<ObserverBlock> observer_blocks = {};  // The anchors and zones of `observers`, in the same order.
  std::vector<Observer*> observers = {};
  std::array<std::unique_ptr<Cell>, 8> children = {};  // Null for an octant that holds nothing.
};

// Where an object is, and where its grid lists it.
struct alignas(kCacheLine) GridEntry {
  static constexpr std::uint32_t kAtAnchor = UINT32_MAX;

  Position at{};      // Its true position at the end of the last step.
  Position anchor{};  // The position at which it is listed. grid.h explains the difference.
  Cell* cell = nullptr;
  std::uint32_t item = 0;
  std::uint32_t off_anchor_index = kAtAnchor;  // Its index in the grid's list of objects that may be off their anchors.
};

// It is indexed by object, and all grids share it.
using GridEntries = PagedArray<GridEntry, 256>;

// Holds objects by their anchors. A leaf is split when it fills up, or when an observer needs smaller cells. Leaves are
// merged when neither reason holds any more. So the tree adapts locally to objects and observers, and is never rebuilt.
// The world needs no bounds, because the root grows to hold whatever is added.
class Octree {
 public:
  explicit Octree(GridEntries& entries) : entries_(&entries) {}
  Octree(const Octree&) = delete;
  Octree& operator=(const Octree&) = delete;

  // Lists the object at its anchor. `scale` is the factor on its squared distances.
  void insert(Index object, float scale);
  void move(Index object, float scale, const Position& anchor);
  void erase(Index object);

  // Appends the cells of this size that overlap the box, and makes those that are missing. Where coordinates are too
  // large for doubles to tell such cells apart, it appends larger ones.
  void cover(const Box& box, double size, std::vector<Cell*>& cells);
  // Merges or deletes a cell and its ancestors, as far as they are no longer needed. Call it when a cell has lost an
  // observer. It may delete any cell that has none.
  void collapse(Cell& cell);
  // Undoes the growth of the root once the distant thing that caused it has gone. It may delete any cell that has no
  // observer.
  void shrink();

  const Cell& root() const { return root_; }

 private:
  void grow_to(const Box& box, double size);
  void cover(Cell& cell, const Box& box, double size, std::vector<Cell*>& cells);
  bool has_only_inner_corner(const Cell& cell, std::size_t corner) const;
  static Cell& child(Cell& cell, std::size_t octant);
  void add_to_leaf(Index object, float scale, Cell& leaf);
  Cell& remove_from_leaf(Index object);
  void insert_under(Cell& top, Index object, float scale);
  void split(Cell& leaf);
  bool merge(Cell& cell);

  GridEntries* entries_;
  Cell root_{.low = {-1, -1, -1}, .size = 2, .split = true};  // It is centred on the origin, and is always split.
};

}  // namespace replicate::impl
