#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/paged_array.h"
#include "host/interest/kernels.h"

namespace replicate::impl {

class Observer;

// With its faces.
struct Box {
  Position low{};
  Position high{};
};

// A cube whose edge is a power of two. Objects are listed in the leaves, and a lens in cells that suit its radius.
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
  std::size_t octant(const Position& at) const {
    const auto upper = [&](std::size_t axis) { return std::size_t{at[axis] >= low[axis] + size / 2} << axis; };
    return upper(0) | upper(1) | upper(2);
  }
  Index object(std::uint32_t item) const { return items[item / kBlock].objects[item % kBlock]; }

  Position low{};
  double size = 0;
  std::vector<ItemBlock> items = {};
  std::uint32_t item_count = 0;
  bool split = false;
  Cell* parent = nullptr;
  std::vector<ObserverBlock> observer_blocks = {};
  std::vector<Observer*> observers = {};
  std::array<std::unique_ptr<Cell>, 8> children = {};  // Null for an octant that holds nothing.
};

// Where an object is, and where it is listed.
struct alignas(kCacheLine) GridEntry {
  static constexpr std::uint32_t kAtAnchor = UINT32_MAX;

  Position at{};
  Position anchor{};
  Cell* cell = nullptr;
  std::uint32_t item = 0;
  std::uint32_t off_anchor_index = kAtAnchor;  // Its place in its grid's list of objects that may be off their anchors.
};

// By object, for all grids.
using GridEntries = PagedArray<GridEntry, 256>;

// Objects by their anchors. A leaf is split when it fills up or a lens needs smaller cells, and leaves are merged when
// neither holds any more. So the shape follows the objects and the lenses locally, and nothing is ever rebuilt.
class Octree {
 public:
  explicit Octree(GridEntries& entries) : entries_(&entries) {}
  Octree(const Octree&) = delete;
  Octree& operator=(const Octree&) = delete;

  // Lists the object at its anchor, with the factor on its squared distances.
  void insert(Index object, float scale);
  void move(Index object, float scale, const Position& anchor);
  void erase(Index object);

  // Appends the cells of this size that overlap the box, making those that are missing. Where coordinates are too large
  // for doubles to tell such cells apart, they are larger ones.
  void cover(const Box& box, double size, std::vector<Cell*>& cells);
  // Call when a cell has lost a lens. It may delete any cell that has none.
  void collapse(Cell& cell);
  // Undoes the growth of the root for something far away that has gone. It may delete any cell that has no lens.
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
  Cell root_{.low = {-1, -1, -1}, .size = 2, .split = true};  // Centred on the origin, and always split.
};

}  // namespace replicate::impl
