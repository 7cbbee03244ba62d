#include "host/interest/grid.h"

#include <cmath>
#include <limits>

#include "base/mix.h"
#include "base/trim.h"

namespace replicate::impl {
namespace {

// How far anything may be from its anchor, in radii.
constexpr float kSlack = 0.015F;
// The limits of near and far, in radii. Each allows for the slack of both anchors, and a little more for rounding.
constexpr float kNear = 1.031F;
constexpr float kFar = 1.069F;
// The kernels measure in floats. A squared distance that is within this fraction of a limit counts as being on both
// sides of it, so rounding may add a report but never loses one.
constexpr float kRoundingMargin = 1e-4F;
// An object that has come to rest is back at its anchor within about this many steps.
constexpr std::size_t kStepsToResetAnchor = 64;
// An object that moves from here becomes near to every observer that has it near.
constexpr Position kNowhere{std::numeric_limits<double>::infinity(), 0, 0};

template <class Real>
Real square(Real value) {
  return value * value;
}

// Chooses the next anchor for something that has gone too far from its last. The anchor lies ahead in the direction of
// travel, so that it lasts longer. How far ahead depends on a hash of the position, so that things which started
// together do not all need new anchors in the same step.
Position anchor_ahead(const Position& anchor, const Position& at, double slack_squared) {
  const std::uint64_t bits = mix(std::bit_cast<std::uint64_t>(at[0] + 3 * at[1] + 5 * at[2]));
  const double share = 0.4 + 0.55 * static_cast<double>(bits & 0xffU) / 0xff;
  const double factor = share * std::sqrt(slack_squared / distance_squared(at, anchor));
  Position ahead = at;
  for (std::size_t axis = 0; axis < 3; ++axis) ahead[axis] += factor * (at[axis] - anchor[axis]);
  // Very far from the origin, rounding alone is more than the slack.
  return distance_squared(ahead, at) <= slack_squared ? ahead : at;
}

float scale_of(const GridEntry& entry) { return entry.cell->items[entry.item / kBlock].scales[entry.item % kBlock]; }

void list_objects(const Cell& cell, const Box& box, std::vector<Index>& objects) {
  if (!cell.overlaps(box)) return;
  for (std::uint32_t item = 0; item < cell.item_count; ++item) objects.push_back(cell.object(item));
  for (const auto& child : cell.children) {
    if (child) list_objects(*child, box, objects);
  }
}

}  // namespace

void Grid::PendingReports::deliver() {
  for (const auto& [report, object] : reports) report->push_back(object);
  reports.clear();
}

// Cells measured fastest at 0.75 radii in a flat world, and at 1.1 otherwise. This is the nearest power of two.
double Grid::cell_size_for(float radius) const {
  return std::ldexp(1.0, std::ilogb((flat_axis_ < 3 ? 0.75 : 1.1) * 1.41 * radius));
}

float Grid::cell_size() const {
  if (radii_.empty()) return 64;
  return static_cast<float>(cell_size_for(std::sqrt(radii_.begin()->first) * std::sqrt(radii_.rbegin()->first)));
}

// The box outside which everything is far from an observer.
Box Grid::reach_of(const Position& at, float radius) const {
  // Along the flat axis all objects are at 0, though a camera may be off their plane.
  Box box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axis == flat_axis_) continue;
    box.low[axis] = at[axis] - (kFar + kRoundingMargin) * radius;
    box.high[axis] = at[axis] + (kFar + kRoundingMargin) * radius;
  }
  return box;
}

// Two positions with the same span reach the same cells.
Box Grid::span_of(const Position& at, float radius) const {
  const double size = cell_size_for(radius);
  Box box = reach_of(at, radius);
  for (Position* corner : {&box.low, &box.high}) {
    for (double& coordinate : *corner) coordinate = std::floor(coordinate / size) * size;
  }
  return box;
}

// Finds the observers for which a move of the object's anchor makes it near or far. They can only be listed in the
// object's leaf or in a cell above it.
void Grid::report_object_move(const GridEntry& entry, Index object, const Position& from, const Position& to,
                              PendingReports& pending) const {
  const float scale = scale_of(entry);
  for (const Cell* cell = entry.cell; cell != nullptr; cell = cell->parent) {
    if (!cell->observers.empty()) {
      const ObjectMove move{cell->offset(from), cell->offset(to), scale * (1 - kRoundingMargin),
                            scale * (1 + kRoundingMargin)};
      kernels_->find_crossing_observers(cell->observer_blocks, move, pending.indices);
      for (const std::uint32_t index : pending.indices)
        pending.reports.emplace_back(cell->observers[index]->report_, object);
      pending.indices.clear();
    }
    if (cell->size >= largest_cell_) return;
  }
}

void Grid::insert(Index object, float scale) {
  GridEntry& entry = (*entries_)[object];
  entry.anchor = entry.at;
  tree_.insert(object, scale);
  announce(object);
}

void Grid::announce(Index object) {
  const GridEntry& entry = (*entries_)[object];
  report_object_move(entry, object, kNowhere, entry.anchor, pending_);
  pending_.deliver();
}

void Grid::erase(Index object) {
  remove_off_anchor((*entries_)[object]);
  tree_.erase(object);
}

Position Grid::next_anchor(const GridEntry& entry) const {
  return anchor_ahead(entry.anchor, entry.at, slack_squared_);
}

bool Grid::try_move_anchor(Index object, const Position& anchor, PendingReports& pending) {
  GridEntry& entry = (*entries_)[object];
  if (!entry.cell->contains(anchor)) return false;
  report_object_move(entry, object, entry.anchor, anchor, pending);
  entry.anchor = anchor;
  entry.cell->items[entry.item / kBlock].at.set(entry.item % kBlock, entry.cell->offset(anchor));
  return true;
}

// The move is reported to the observers of the old cell and to those of the new. One that is in both may hear twice.
void Grid::move_to_other_cell(Index object, const Position& anchor) {
  GridEntry& entry = (*entries_)[object];
  const Position before = entry.anchor;
  report_object_move(entry, object, before, anchor, pending_);
  tree_.move(object, scale_of(entry), anchor);
  report_object_move(entry, object, before, anchor, pending_);
  pending_.deliver();
}

void Grid::reset_anchor(Index object) {
  const Position& at = (*entries_)[object].at;
  if (!try_move_anchor(object, at, pending_)) move_to_other_cell(object, at);
  pending_.deliver();
}

void Grid::add_off_anchor(Index object) {
  (*entries_)[object].off_anchor_index = static_cast<std::uint32_t>(off_anchor_.size());
  off_anchor_.push_back(object);
}

void Grid::remove_off_anchor(GridEntry& entry) {
  if (entry.off_anchor_index == GridEntry::kAtAnchor) return;
  (*entries_)[off_anchor_.back()].off_anchor_index = entry.off_anchor_index;
  off_anchor_[std::exchange(entry.off_anchor_index, GridEntry::kAtAnchor)] = off_anchor_.back();
  off_anchor_.pop_back();
  trim(off_anchor_);
}

// The slack follows the smallest radius. When it shrinks, every object that is off its anchor must be checked against
// it.
void Grid::suit_slack() {
  if (radii_.empty()) return;
  const auto slack_squared = square<double>(kSlack * least_ratio_ * radii_.begin()->first);
  const bool shrank = slack_squared < std::exchange(slack_squared_, slack_squared);
  for (std::size_t i = 0; shrank && i < off_anchor_.size(); ++i) {
    if (needs_new_anchor((*entries_)[off_anchor_[i]])) reset_anchor(off_anchor_[i]);
  }
}

// To keep the objects that are off their anchors few, the anchors of those at rest are reset to their true positions,
// some in each step. So the cost follows the number of moving objects, and not the size of the world.
void Grid::tidy(const BitSet& edited, std::size_t steps, std::size_t least) {
  const std::size_t share = off_anchor_.size() * steps / kStepsToResetAnchor;
  for (std::size_t left = std::min(off_anchor_.size(), share + least); left != 0; --left) {
    if (next_off_anchor_ >= off_anchor_.size()) next_off_anchor_ = 0;
    const Index object = off_anchor_[next_off_anchor_];
    if (edited.test(object)) {
      ++next_off_anchor_;
      continue;
    }
    reset_anchor(object);
    remove_off_anchor((*entries_)[object]);
  }
  trim_scratch(pending_.reports);
  tree_.shrink();
}

void Grid::find_objects(Box box, std::vector<Index>& objects) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] -= std::sqrt(slack_squared_);
    box.high[axis] += std::sqrt(slack_squared_);
  }
  list_objects(tree_.root(), box, objects);
}

void Grid::copy_observer(const Observer& observer, Cell& cell, std::uint32_t index) {
  ObserverBlock& block = cell.observer_blocks[index / kBlock];
  block.at.set(index % kBlock, cell.offset(observer.anchor_));
  block.near_squared[index % kBlock] = observer.zones_.near_squared;
  block.far_squared[index % kBlock] = observer.zones_.far_squared;
}

// Removes the observer at this index, and fills the hole with the cell's last observer.
void Grid::remove_from_cell(Cell& cell, std::uint32_t index) {
  Observer& last = *cell.observers.back();
  cell.observers[index] = &last;
  copy_observer(last, cell, index);
  std::ranges::find(last.cells_, &cell, &std::pair<Cell*, std::uint32_t>::first)->second = index;
  cell.observers.pop_back();
  cell.observer_blocks.back().at.set(cell.observers.size() % kBlock, Points().get(0));
  if (cell.observers.size() % kBlock == 0) cell.observer_blocks.pop_back();
  trim(cell.observers);
  trim(cell.observer_blocks);
  if (cell.observers.empty()) tree_.collapse(cell);
}

// Reports the objects in and below a cell that an observer's move makes near or far. Those all lie between the
// distances `inner` and `outer` from its new anchor, so a cell that is wholly inside or outside that shell is skipped.
void Grid::find_crossing_under(const Cell& cell, const Move& move, double inner, double outer,
                               std::vector<Index>& report) const {
  double least = flat_axis_ < 3 ? square(move.to[flat_axis_]) : 0;
  double most = least;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axis == flat_axis_) continue;
    const double to_middle = std::abs(move.to[axis] - cell.low[axis] - cell.size / 2);
    least += square(std::max(to_middle - cell.size / 2, 0.0));
    most += square(to_middle + cell.size / 2);
  }
  if (least > square(outer) || most < square(inner)) return;
  if (!cell.split) {
    const ObserverMove in_cell{cell.offset(move.from), cell.offset(move.to), move.old_zones, move.zones};
    return kernels_->find_crossing_objects(cell.items, in_cell, report);
  }
  for (const auto& child : cell.children) {
    if (child) find_crossing_under(*child, move, inner, outer, report);
  }
}

// Works out the shell in which an object can cross a limit, widens the limits for rounding, and searches the observer's
// cells.
void Grid::report_observer_move(const Observer& observer, const Move& move) const {
  const auto& [from, to, was, is] = move;
  const double step = std::sqrt(distance_squared(from, to));
  const double least = std::sqrt(std::max(std::min(was.near_squared, is.near_squared), 0.0F));
  const double most = std::sqrt(std::max({was.far_squared, is.far_squared, is.near_squared}));
  const double inner = std::max(least * least_ratio_ * (1 - kRoundingMargin) - step, 0.0);
  const double outer = most * (1 + kRoundingMargin) + step;
  const Move widened{from,
                     to,
                     {was.near_squared * (1 - kRoundingMargin), was.far_squared * (1 + kRoundingMargin)},
                     {is.near_squared * (1 + kRoundingMargin), is.far_squared * (1 - kRoundingMargin)}};
  for (const auto& [cell, index] : observer.cells_) prefetch_memory(cell, 2 * kCacheLine);
  for (const auto& [cell, index] : observer.cells_) prefetch_memory(cell->items.data(), 2 * sizeof(ItemBlock));
  for (const auto& [cell, index] : observer.cells_)
    find_crossing_under(*cell, widened, inner, outer, *observer.report_);
}

Grid::Move Grid::set_anchor(Observer& observer, const Position& at, float radius) {
  const Move move{observer.anchor_, at, observer.zones_, {square(kNear * radius), square(kFar * radius)}};
  observer.anchor_ = at;
  observer.radius_ = radius;
  observer.zones_ = move.zones;
  return move;
}

Position Grid::next_anchor(const Observer& observer, const Position& at, float radius) const {
  const double slack_squared = square(kSlack * least_ratio_ * radius);
  if (radius != observer.radius_) return at;
  return distance_squared(at, observer.anchor_) > slack_squared ? anchor_ahead(observer.anchor_, at, slack_squared)
                                                                : observer.anchor_;
}

bool Grid::try_move_observer(Observer& observer, const Position& to, float radius) {
  if (radius != observer.radius_) return false;
  const Position at = next_anchor(observer, to, radius);
  if (at == observer.anchor_) return true;
  const Box span = span_of(at, radius);
  if (span.low != observer.span_.low || span.high != observer.span_.high) return false;
  report_observer_move(observer, set_anchor(observer, at, radius));
  for (const auto& [cell, index] : observer.cells_) copy_observer(observer, *cell, index);
  return true;
}

// The observer first joins its new cells, and leaves the old ones last. In between it is in both, so one search finds
// the objects that become near and those that become far.
void Grid::place_observer(Observer& observer, const Viewpoint& viewpoint, const Position& to, float radius,
                          std::vector<Index>& report) {
  if (try_move_observer(observer, to, radius)) return;
  const Position at = next_anchor(observer, to, radius);
  // Offsets in a large cell are too coarse for a much smaller radius, so an observer never has cells of two sizes.
  if (observer.radius_ != 0 && cell_size_for(radius) != cell_size_for(observer.radius_)) remove_observer(observer);
  if (observer.radius_ == 0) observer.anchor_ = at;
  if (radius != observer.radius_) {
    count_radius(radius, 1);
    if (observer.radius_ != 0) count_radius(observer.radius_, -1);
  }
  observer.viewpoint_ = &viewpoint;
  observer.report_ = &report;
  observer.span_ = span_of(at, radius);
  const Move move = set_anchor(observer, at, radius);

  const Box reach = reach_of(at, radius);
  covered_.clear();
  tree_.cover(reach, cell_size_for(radius), covered_);
  for (Cell* cell : covered_) {
    if (std::ranges::count(observer.cells_, cell, &std::pair<Cell*, std::uint32_t>::first) != 0) continue;
    observer.cells_.emplace_back(cell, static_cast<std::uint32_t>(cell->observers.size()));
    if (cell->observers.size() % kBlock == 0) cell->observer_blocks.emplace_back();
    cell->observers.push_back(&observer);
  }
  report_observer_move(observer, move);
  for (std::size_t i = observer.cells_.size(); i-- != 0;) {
    const auto [cell, index] = observer.cells_[i];
    copy_observer(observer, *cell, index);
    if (cell->overlaps(reach)) continue;
    remove_from_cell(*cell, index);
    observer.cells_.erase(observer.cells_.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

// Everything that was not far becomes far, and is reported.
void Grid::remove_observer(Observer& observer) {
  if (observer.radius_ == 0) return;
  report_observer_move(observer, {observer.anchor_, observer.anchor_, observer.zones_, {}});
  for (; !observer.cells_.empty(); observer.cells_.pop_back())
    remove_from_cell(*observer.cells_.back().first, observer.cells_.back().second);
  count_radius(observer.radius_, -1);
  observer = {};
}

void Grid::count_radius(float radius, int change) {
  radii_[radius] += change;
  if (radii_[radius] == 0) radii_.erase(radius);
  largest_cell_ = radii_.empty() ? 0 : cell_size_for(radii_.rbegin()->first);
}

void Grid::report_entering(const Observer& observer, const Position& from, float old_radius, const Position& to) const {
  const float slack = kSlack * observer.radius_;
  const float was_within = old_radius > slack ? square(old_radius - slack) : -1;
  report_observer_move(observer, {from, to, {was_within, -1}, {square(observer.radius_ + slack), 0}});
}

}  // namespace replicate::impl
