#include "host/interest/octree.h"

#include "base/trim.h"

namespace replicate::impl {
namespace {

// A leaf is split when it would hold more objects than this.
constexpr std::uint32_t kMostInLeaf = 256;
// Sibling leaves are merged when they hold no more than this in all. The gap keeps a cell from splitting and merging
// over and over.
constexpr std::uint32_t kFewInLeaves = 96;
// Objects at one spot cannot be separated, so fullness alone does not split a leaf of this size.
constexpr double kLeastFullLeaf = 0x1p-8;

// Whether doubles can name the middle of the cell exactly.
bool can_split(const Cell& cell) {
  return cell.size > 0x1p-48 * std::max({std::abs(cell.low[0]), std::abs(cell.low[1]), std::abs(cell.low[2])});
}

Position corner_of_octant(const Cell& cell, std::size_t octant) {
  Position low = cell.low;
  for (std::size_t axis = 0; axis < 3; ++axis) low[axis] += (octant >> axis & 1U) != 0 ? cell.size / 2 : 0;
  return low;
}

}  // namespace

Cell& Octree::child(Cell& cell, std::size_t octant) {
  std::unique_ptr<Cell>& child = cell.children[octant];
  if (!child) {
    child = std::make_unique<Cell>(Cell{.low = corner_of_octant(cell, octant), .size = cell.size / 2, .parent = &cell});
  }
  return *child;
}

// Doubles the root until it holds the box and is larger than `size`. The root stays centred on the origin, so each of
// its children becomes the innermost octant of a new child that is twice as large.
void Octree::grow_to(const Box& box, double size) {
  while (!root_.contains(box.low) || !root_.contains(box.high) || root_.size <= size) {
    root_.low.fill(-root_.size);
    root_.size *= 2;
    for (std::size_t octant = 0; octant < 8; ++octant) {
      std::unique_ptr<Cell> inner = std::move(root_.children[octant]);
      if (!inner) continue;
      Cell& outer = child(root_, octant);
      outer.split = true;
      inner->parent = &outer;
      outer.children[7 - octant] = std::move(inner);
      merge(outer);
    }
  }
}

bool Octree::has_only_inner_corner(const Cell& cell, std::size_t corner) const {
  for (std::size_t octant = 0; octant < 8; ++octant) {
    if (octant != corner && cell.children[octant]) return false;
  }
  for (std::uint32_t item = 0; item < cell.item_count; ++item) {
    if (cell.octant((*entries_)[cell.object(item)].anchor) != corner) return false;
  }
  return cell.observers.empty();
}

// This is the reverse of `grow_to`. The root can be halved while each of its children uses only its innermost octant.
void Octree::shrink() {
  while (root_.size > 2) {
    for (std::size_t octant = 0; octant < 8; ++octant) {
      if (root_.children[octant] && !has_only_inner_corner(*root_.children[octant], 7 - octant)) return;
    }
    for (std::size_t octant = 0; octant < 8; ++octant) {
      const std::unique_ptr<Cell> outer = std::move(root_.children[octant]);
      if (!outer) continue;
      if (!outer->split) split(*outer);
      root_.children[octant] = std::move(outer->children[7 - octant]);
      if (root_.children[octant]) root_.children[octant]->parent = &root_;
    }
    root_.size /= 2;
    root_.low.fill(-root_.size / 2);
  }
}

void Octree::add_to_leaf(Index object, float scale, Cell& leaf) {
  GridEntry& entry = (*entries_)[object];
  entry.cell = &leaf;
  entry.item = leaf.item_count++;
  const std::size_t lane = entry.item % kBlock;
  ItemBlock& block = lane == 0 ? leaf.items.emplace_back() : leaf.items.back();
  block.at.set(lane, leaf.offset(entry.anchor));
  block.scales[lane] = scale;
  block.objects[lane] = object;
}

void Octree::insert(Index object, float scale) {
  const Position& anchor = (*entries_)[object].anchor;
  grow_to({anchor, anchor}, 0);
  insert_under(root_, object, scale);
}

// Most moves are short, so the search for the new leaf starts from the nearest ancestor that holds the new anchor.
void Octree::move(Index object, float scale, const Position& anchor) {
  grow_to({anchor, anchor}, 0);
  Cell& old = remove_from_leaf(object);
  Cell* common = &old;
  while (!common->contains(anchor)) common = common->parent;
  (*entries_)[object].anchor = anchor;
  insert_under(*common, object, scale);
  collapse(old);
}

void Octree::erase(Index object) { collapse(remove_from_leaf(object)); }

void Octree::insert_under(Cell& top, Index object, float scale) {
  const Position& anchor = (*entries_)[object].anchor;
  Cell* cell = &top;
  for (; cell->split; cell = &child(*cell, cell->octant(anchor))) {
  }
  for (; cell->item_count >= kMostInLeaf && cell->size > kLeastFullLeaf && can_split(*cell);
       cell = &child(*cell, cell->octant(anchor))) {
    split(*cell);
  }
  add_to_leaf(object, scale, *cell);
}

// Fills the hole with the leaf's last object, and returns the leaf.
Cell& Octree::remove_from_leaf(Index object) {
  GridEntry& entry = (*entries_)[object];
  Cell& leaf = *std::exchange(entry.cell, nullptr);
  const std::size_t lane = --leaf.item_count % kBlock;
  ItemBlock& last = leaf.items.back();
  ItemBlock& hole = leaf.items[entry.item / kBlock];
  hole.at.set(entry.item % kBlock, last.at.get(lane));
  hole.scales[entry.item % kBlock] = last.scales[lane];
  hole.objects[entry.item % kBlock] = last.objects[lane];
  (*entries_)[last.objects[lane]].item = entry.item;
  last.at.set(lane, Points().get(0));
  if (lane == 0) leaf.items.pop_back();
  trim(leaf.items, kMostInLeaf / kBlock * sizeof(ItemBlock));
  return leaf;
}

void Octree::split(Cell& leaf) {
  leaf.split = true;
  for (std::uint32_t item = 0; item < leaf.item_count; ++item) {
    const Index object = leaf.object(item);
    add_to_leaf(object, leaf.items[item / kBlock].scales[item % kBlock],
                child(leaf, leaf.octant((*entries_)[object].anchor)));
  }
  leaf.item_count = 0;
  leaf.items = std::vector<ItemBlock>();
}

// Makes a cell a leaf again. Returns false, and does nothing, unless its children are leaves with few objects and no
// observers.
bool Octree::merge(Cell& cell) {
  std::uint32_t count = 0;
  for (const auto& child : cell.children) {
    if (!child) continue;
    count += child->item_count;
    if (child->split || !child->observers.empty() || count > kFewInLeaves) return false;
  }
  cell.split = false;
  for (auto& child : cell.children) {
    for (std::uint32_t item = 0; child && item < child->item_count; ++item) {
      add_to_leaf(child->object(item), child->items[item / kBlock].scales[item % kBlock], cell);
    }
    child.reset();
  }
  return true;
}

void Octree::collapse(Cell& cell) {
  for (Cell* next = &cell; next != &root_;) {
    if ((next->split && !merge(*next)) || !next->observers.empty() || next->item_count > kFewInLeaves) return;
    Cell* const parent = next->parent;
    if (next->item_count == 0) parent->children[parent->octant(next->low)].reset();
    next = parent;
  }
}

void Octree::cover(const Box& box, double size, std::vector<Cell*>& cells) {
  grow_to(box, size);
  cover(root_, box, size, cells);
}

void Octree::cover(Cell& cell, const Box& box, double size, std::vector<Cell*>& cells) {
  if (cell.size <= size || !can_split(cell)) return cells.push_back(&cell);
  if (!cell.split) split(cell);
  // Along each axis, the box reaches the lower half only if its low corner is there, and likewise the upper.
  const std::size_t first = cell.octant(box.low);
  const std::size_t last = cell.octant(box.high);
  for (std::size_t octant = first; octant <= last; ++octant) {
    if ((octant & first) == first && (octant | last) == last) cover(child(cell, octant), box, size, cells);
  }
}

}  // namespace replicate::impl
