#include "host/interest/grid.h"

#include <cmath>

#include "base/mix.h"
#include "base/trim.h"

namespace replicate::impl {
namespace {

constexpr float kSlack = 0.015F;
// A little wider than the slack needs, for rounding.
constexpr float kNear = 1.031F;
constexpr float kFar = 1.069F;
// The kernels measure in floats. A squared distance that is within this share of a limit counts as on both sides of it,
// so that rounding may add a report and never loses one.
constexpr float kDoubt = 1e-4F;
// An object that has come to rest is back at its anchor within about this many steps.
constexpr std::size_t kStepsToSettle = 64;
constexpr Position kNowhere{INFINITY, 0, 0};

template <class Real>
Real square(Real value) {
  return value * value;
}

// The next anchor for something that has strayed from its last. It lies ahead on the way, so that it lasts longer, and
// by a varying share of the slack, so that things which started together do not all stray in the same step.
Position anchor_ahead(const Position& anchor, const Position& at, double slack_squared) {
  const std::uint64_t bits = mix(std::bit_cast<std::uint64_t>(at[0] + 3 * at[1] + 5 * at[2]));
  const double share = 0.4 + 0.55 * static_cast<double>(bits & 0xffU) / 0xff;
  const double factor = share * std::sqrt(slack_squared / distance_squared(at, anchor));
  Position ahead = at;
  for (std::size_t axis = 0; axis < 3; ++axis) ahead[axis] += factor * (at[axis] - anchor[axis]);
  // Far enough out, rounding alone is more than the slack.
  return distance_squared(ahead, at) <= slack_squared ? ahead : at;
}

float scale_of(const Filing& filing) { return filing.cell->items[filing.item / kBlock].scales[filing.item % kBlock]; }

void list_objects(const Cell& cell, const Box& box, std::vector<Index>& objects) {
  if (!cell.overlaps(box)) return;
  for (std::uint32_t item = 0; item < cell.item_count; ++item) objects.push_back(cell.object(item));
  for (const auto& child : cell.children) {
    if (child) list_objects(*child, box, objects);
  }
}

}  // namespace

void Grid::Drifts::deliver() {
  for (const auto& [report, object] : reports) report->push_back(object);
  reports.clear();
}

// The power of two that is nearest to the size which measured fastest.
double Grid::cell_size_for(float radius) const {
  return std::ldexp(1.0, std::ilogb((flat_axis_ < 3 ? 0.75 : 1.1) * 1.41 * radius));
}

float Grid::cell_size() const {
  if (radii_.empty()) return 64;
  return static_cast<float>(cell_size_for(std::sqrt(radii_.begin()->first) * std::sqrt(radii_.rbegin()->first)));
}

Box Grid::reach_of(const Position& at, float radius) const {
  // Along the flat axis all objects are at 0, though a camera may be off their plane.
  Box box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axis == flat_axis_) continue;
    box.low[axis] = at[axis] - (kFar + kDoubt) * radius;
    box.high[axis] = at[axis] + (kFar + kDoubt) * radius;
  }
  return box;
}

Box Grid::span_of(const Position& at, float radius) const {
  const double size = cell_size_for(radius);
  Box box = reach_of(at, radius);
  for (Position* corner : {&box.low, &box.high}) {
    for (double& coordinate : *corner) coordinate = std::floor(coordinate / size) * size;
  }
  return box;
}

void Grid::report(const Filing& filing, Index object, const Position& from, const Position& to, Drifts& drifts) const {
  const float scale = scale_of(filing);
  for (const Cell* cell = filing.cell; cell != nullptr; cell = cell->parent) {
    if (!cell->lenses.empty()) {
      const Stride stride{cell->offset(from), cell->offset(to), scale * (1 - kDoubt), scale * (1 + kDoubt)};
      kernels_->cross_lenses(cell->lens_blocks, stride, drifts.places);
      for (const std::uint32_t place : drifts.places) drifts.reports.emplace_back(cell->lenses[place]->report_, object);
      drifts.places.clear();
    }
    if (cell->size >= largest_cell_) return;
  }
}

void Grid::insert(Index object, float scale) {
  Filing& filing = (*filings_)[object];
  filing.anchor = filing.at;
  tree_.insert(object, scale);
  announce(object);
}

void Grid::announce(Index object) {
  const Filing& filing = (*filings_)[object];
  report(filing, object, kNowhere, filing.anchor, drifts_);
  drifts_.deliver();
}

void Grid::erase(Index object) {
  forget_adrift((*filings_)[object]);
  tree_.erase(object);
}

Position Grid::next_anchor(const Filing& filing) const {
  return anchor_ahead(filing.anchor, filing.at, slack_squared_);
}

bool Grid::drift(Index object, const Position& anchor, Drifts& drifts) {
  Filing& filing = (*filings_)[object];
  if (!filing.cell->contains(anchor)) return false;
  report(filing, object, filing.anchor, anchor, drifts);
  filing.anchor = anchor;
  filing.cell->items[filing.item / kBlock].at.set(filing.item % kBlock, filing.cell->offset(anchor));
  return true;
}

void Grid::refile(Index object, const Position& anchor) {
  Filing& filing = (*filings_)[object];
  const Position before = filing.anchor;
  report(filing, object, before, anchor, drifts_);
  tree_.move(object, scale_of(filing), anchor);
  report(filing, object, before, anchor, drifts_);
  drifts_.deliver();
}

void Grid::catch_up(Index object) {
  const Position& at = (*filings_)[object].at;
  if (!drift(object, at, drifts_)) refile(object, at);
  drifts_.deliver();
}

void Grid::note_adrift(Index object) {
  (*filings_)[object].adrift_at = static_cast<std::uint32_t>(adrift_.size());
  adrift_.push_back(object);
}

void Grid::forget_adrift(Filing& filing) {
  if (filing.adrift_at == Filing::kAtAnchor) return;
  (*filings_)[adrift_.back()].adrift_at = filing.adrift_at;
  adrift_[std::exchange(filing.adrift_at, Filing::kAtAnchor)] = adrift_.back();
  adrift_.pop_back();
  trim(adrift_);
}

// A smaller radius needs a smaller slack, and then every object that is off its anchor must be looked at. So objects at
// rest are brought back to theirs, a few in each step, and the cost follows those that move and not the world.
void Grid::end_step(const BitSet& edited) {
  if (!radii_.empty()) {
    const auto slack_squared = square<double>(kSlack * least_share_ * radii_.begin()->first);
    const bool shrank = slack_squared < std::exchange(slack_squared_, slack_squared);
    for (std::size_t i = 0; shrank && i < adrift_.size(); ++i) {
      if (has_strayed((*filings_)[adrift_[i]])) catch_up(adrift_[i]);
    }
  }
  for (std::size_t left = std::min(adrift_.size(), adrift_.size() / kStepsToSettle + 64); left != 0; --left) {
    if (next_adrift_ >= adrift_.size()) next_adrift_ = 0;
    const Index object = adrift_[next_adrift_];
    if (edited.test(object)) {
      ++next_adrift_;
      continue;
    }
    catch_up(object);
    forget_adrift((*filings_)[object]);
  }
  trim_scratch(drifts_.reports);
  tree_.shrink();
}

void Grid::find_objects(Box box, std::vector<Index>& objects) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] -= std::sqrt(slack_squared_);
    box.high[axis] += std::sqrt(slack_squared_);
  }
  list_objects(tree_.root(), box, objects);
}

void Grid::copy_lens(const Lens& lens, Cell& cell, std::uint32_t place) {
  LensBlock& block = cell.lens_blocks[place / kBlock];
  block.at.set(place % kBlock, cell.offset(lens.anchor_));
  block.near_squared[place % kBlock] = lens.zones_.near_squared;
  block.far_squared[place % kBlock] = lens.zones_.far_squared;
}

void Grid::leave(Cell& cell, std::uint32_t place) {
  Lens& last = *cell.lenses.back();
  cell.lenses[place] = &last;
  copy_lens(last, cell, place);
  std::ranges::find(last.cells_, &cell, &std::pair<Cell*, std::uint32_t>::first)->second = place;
  cell.lenses.pop_back();
  cell.lens_blocks.back().at.set(cell.lenses.size() % kBlock, Points().get(0));
  if (cell.lenses.size() % kBlock == 0) cell.lens_blocks.pop_back();
  trim(cell.lenses);
  trim(cell.lens_blocks);
  if (cell.lenses.empty()) tree_.collapse(cell);
}

// Only a cell that lies partly between `inner` and `outer` from the lens's new place can hold an object that crosses.
void Grid::sweep(const Cell& cell, const Move& move, double inner, double outer, std::vector<Index>& report) const {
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
    const Sweep sweep{cell.offset(move.from), cell.offset(move.to), move.old_zones, move.zones};
    return kernels_->cross_items(cell.items, sweep, report);
  }
  for (const auto& child : cell.children) {
    if (child) sweep(*child, move, inner, outer, report);
  }
}

void Grid::sweep(const Lens& lens, const Move& move) const {
  const auto& [from, to, was, is] = move;
  const double step = std::sqrt(distance_squared(from, to));
  const double least = std::sqrt(std::max(std::min(was.near_squared, is.near_squared), 0.0F));
  const double most = std::sqrt(std::max({was.far_squared, is.far_squared, is.near_squared}));
  const double inner = std::max(least * least_share_ * (1 - kDoubt) - step, 0.0);
  const double outer = most * (1 + kDoubt) + step;
  const Move doubted{from,
                     to,
                     {was.near_squared * (1 - kDoubt), was.far_squared * (1 + kDoubt)},
                     {is.near_squared * (1 + kDoubt), is.far_squared * (1 - kDoubt)}};
  for (const auto& [cell, place] : lens.cells_) preload(cell, 2 * kCacheLine);
  for (const auto& [cell, place] : lens.cells_) preload(cell->items.data(), 2 * sizeof(ItemBlock));
  for (const auto& [cell, place] : lens.cells_) sweep(*cell, doubted, inner, outer, *lens.report_);
}

Grid::Move Grid::aim(Lens& lens, const Position& at, float radius) {
  const Move move{lens.anchor_, at, lens.zones_, {square(kNear * radius), square(kFar * radius)}};
  lens.anchor_ = at;
  lens.radius_ = radius;
  lens.zones_ = move.zones;
  return move;
}

Position Grid::next_anchor(const Lens& lens, const Position& at, float radius) const {
  const double slack_squared = square(kSlack * least_share_ * radius);
  if (radius != lens.radius_) return at;
  return distance_squared(at, lens.anchor_) > slack_squared ? anchor_ahead(lens.anchor_, at, slack_squared)
                                                            : lens.anchor_;
}

bool Grid::glide(Lens& lens, const Position& to, float radius) {
  if (radius != lens.radius_) return false;
  const Position at = next_anchor(lens, to, radius);
  if (at == lens.anchor_) return true;
  const Box span = span_of(at, radius);
  if (span.low != lens.span_.low || span.high != lens.span_.high) return false;
  sweep(lens, aim(lens, at, radius));
  for (const auto& [cell, place] : lens.cells_) copy_lens(lens, *cell, place);
  return true;
}

void Grid::place(Lens& lens, const Viewpoint& viewpoint, const Position& to, float radius, std::vector<Index>& report) {
  if (glide(lens, to, radius)) return;
  const Position at = next_anchor(lens, to, radius);
  // Offsets in a large cell are too coarse for a much smaller radius, so a lens never has cells of two sizes.
  if (lens.radius_ != 0 && cell_size_for(radius) != cell_size_for(lens.radius_)) remove(lens);
  if (lens.radius_ == 0) lens.anchor_ = at;
  if (radius != lens.radius_) {
    count_radius(radius, 1);
    if (lens.radius_ != 0) count_radius(lens.radius_, -1);
  }
  lens.viewpoint_ = &viewpoint;
  lens.report_ = &report;
  lens.span_ = span_of(at, radius);
  const Move move = aim(lens, at, radius);

  const Box reach = reach_of(at, radius);
  covered_.clear();
  tree_.cover(reach, cell_size_for(radius), covered_);
  for (Cell* cell : covered_) {
    if (std::ranges::count(lens.cells_, cell, &std::pair<Cell*, std::uint32_t>::first) != 0) continue;
    lens.cells_.emplace_back(cell, static_cast<std::uint32_t>(cell->lenses.size()));
    if (cell->lenses.size() % kBlock == 0) cell->lens_blocks.emplace_back();
    cell->lenses.push_back(&lens);
  }
  sweep(lens, move);
  for (std::size_t i = lens.cells_.size(); i-- != 0;) {
    const auto [cell, place] = lens.cells_[i];
    copy_lens(lens, *cell, place);
    if (cell->overlaps(reach)) continue;
    leave(*cell, place);
    lens.cells_.erase(lens.cells_.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

void Grid::remove(Lens& lens) {
  if (lens.radius_ == 0) return;
  sweep(lens, {lens.anchor_, lens.anchor_, lens.zones_, {}});
  for (; !lens.cells_.empty(); lens.cells_.pop_back()) leave(*lens.cells_.back().first, lens.cells_.back().second);
  count_radius(lens.radius_, -1);
  lens = {};
}

void Grid::count_radius(float radius, int change) {
  radii_[radius] += change;
  if (radii_[radius] == 0) radii_.erase(radius);
  largest_cell_ = radii_.empty() ? 0 : cell_size_for(radii_.rbegin()->first);
}

void Grid::report_entering(const Lens& lens, const Position& from, float old_radius, const Position& to) const {
  const float slack = kSlack * lens.radius_;
  const float was_within = old_radius > slack ? square(old_radius - slack) : -1;
  sweep(lens, {from, to, {was_within, -1}, {square(lens.radius_ + slack), 0}});
}

}  // namespace replicate::impl
