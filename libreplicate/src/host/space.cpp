#include "host/space.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kNoAxis = 3;

}  // namespace

Space::Space(const Schema& schema, const Store& store, rep_axes axes, const Kernels& kernels)
    : store_(&store),
      ignored_axis_(axes == REP_AXES_XY   ? 2
                    : axes == REP_AXES_XZ ? 1
                                          : kNoAxis) {
  const bool deep = std::ranges::any_of(schema.objects, [](const Type* type) { return type->position.size() == 3; });
  const std::size_t flat_axis = ignored_axis_ == kNoAxis && !deep ? 2 : ignored_axis_;
  for (const Type* type : schema.objects) {
    Placed& placed = types_.emplace_back(Placed{.axes = axes_of(*type), .radius = type->radius});
    if (type->position.empty() || type->audience != Audience::Nearby) continue;
    placed.lens = static_cast<std::size_t>(std::ranges::find(radii_, type->radius) - radii_.begin());
    if (placed.lens == radii_.size()) {
      radii_.push_back(type->radius);
      grids_.emplace_back(filings_, flat_axis, kernels);
    }
    placed.grid = &grids_[placed.lens];
  }
}

Position Space::project(Position at) const {
  if (ignored_axis_ != kNoAxis) at[ignored_axis_] = 0;
  return at;
}

Space::Axes Space::axes_of(const Type& type) const {
  Axes axes;
  for (std::size_t i = 0; i < type.position.size(); ++i) {
    // Two components always span the plane that is measured in.
    const std::size_t axis = i == 1 && type.position.size() == 2 && ignored_axis_ == 1 ? 2 : i;
    if (axis == ignored_axis_) continue;
    axes.offsets[axis] = type.layout.variables[type.position[i]].offset;
    axes.scalars[axis] = type.layout.variables[type.position[i]].scalar;
  }
  return axes;
}

void Space::add(Index object) {
  positions_.resize(store_->capacity());
  filings_.resize(store_->capacity());
  touched_.reserve(store_->capacity());
  touched_.set(object);
  const Placed& placed = types_[store_->type_index(object)];
  positions_[object] = {};
  read(placed.axes, store_->value(object), positions_[object]);
  if (placed.grid != nullptr) placed.grid->insert(object, positions_[object]);
}

void Space::drift(Moves& moves) {
  for (const Index object : moves.strays) Grid::preload_cell(filings_[object]);
  for (const Index object : moves.strays) Grid::preload_blocks(filings_[object]);
  for (const Index object : moves.strays) {
    if (!grid_of(object).drift(object, positions_[object], moves.drifts)) moves.migrants.push_back(object);
  }
  moves.strays.clear();
}

void Space::finish(Moves& moves) {
  moves.drifts.deliver();
  for (const Index object : moves.migrants) grid_of(object).refile(object, positions_[object]);
  moves.migrants.clear();
}

void Space::remove(Index object) {
  touched_.set(object);
  if (Grid* grid = types_[store_->type_index(object)].grid) grid->erase(object);
}

void Space::place_viewpoints(Interest& interest) {
  for (const auto& viewpoint : interest.viewpoints) {
    if (viewpoint->follows != 0 && viewpoint->radius > 0) {
      if (!store_->committed(index_of(viewpoint->follows))) continue;
      viewpoint->at = positions_[index_of(viewpoint->follows)];
    }
    viewpoint->lenses.resize(grids_.size());
    for (std::size_t i = 0; i < grids_.size(); ++i) {
      if (viewpoint->radius > 0) {
        grids_[i].place(viewpoint->lenses[i], viewpoint->at, radii_[i] > 0 ? radii_[i] : viewpoint->radius,
                        interest.recheck);
      } else {
        grids_[i].remove(viewpoint->lenses[i]);
      }
    }
  }
  std::erase_if(interest.viewpoints, [](const auto& viewpoint) { return viewpoint->radius == 0; });
}

bool Space::glide_viewpoints(Interest& interest) {
  bool done = true;
  for (const auto& viewpoint : interest.viewpoints) {
    if (viewpoint->radius == 0 || viewpoint->lenses.size() != grids_.size()) return false;
    if (viewpoint->follows != 0) {
      if (!store_->committed(index_of(viewpoint->follows))) return false;
      viewpoint->at = positions_[index_of(viewpoint->follows)];
    }
    for (std::size_t i = 0; i < grids_.size(); ++i) {
      done =
          grids_[i].glide(viewpoint->lenses[i], viewpoint->at, radii_[i] > 0 ? radii_[i] : viewpoint->radius) && done;
    }
  }
  return done;
}

void Space::tune() {
  for (Grid& grid : grids_) grid.tune(positions_);
}

void Space::sift_fringe(Interest& interest) const {
  std::erase_if(interest.fringe, [&](Fringe& fringe) {
    if (touched_.test(fringe.object)) {
      if (!store_->committed(fringe.object)) return true;
      fringe = fringe_of(fringe.object);
    }
    bool near = false;
    for (const auto& viewpoint : interest.viewpoints) {
      const float radius = fringe.radius > 0 ? fringe.radius : viewpoint->radius;
      const float distance = distance_squared(fringe.at, viewpoint->at);
      if (distance <= radius * radius) {
        interest.recheck.push_back(fringe.object);
        return true;
      }
      near = near || distance <= Grid::kSurelyNotNear * Grid::kSurelyNotNear * radius * radius;
    }
    return !near;
  });
}

Space::Range Space::range(const Interest& interest, Index object) const {
  const Placed& placed = types_[store_->type_index(object)];
  Range best = Range::Far;
  if (placed.grid == nullptr) return best;
  for (const auto& viewpoint : interest.viewpoints) {
    if (viewpoint->lenses.empty()) continue;
    const Grid::Lens& lens = viewpoint->lenses[placed.lens];
    if (distance_squared(positions_[object], viewpoint->at) <= lens.radius() * lens.radius()) return Range::Within;
    const Position& anchor = filings_[object].anchor;
    if (!lens.is_far(anchor)) best = std::max(best, lens.is_near(anchor) ? Range::Near : Range::Lingering);
  }
  return best;
}

std::optional<Space::Reach> Space::reach(const Interest& interest, Index object) const {
  const Placed& placed = types_[store_->type_index(object)];
  std::optional<Reach> best;
  for (const auto& viewpoint : interest.viewpoints) {
    if (placed.grid == nullptr || viewpoint->lenses.empty()) continue;
    const Reach reach{std::sqrt(distance_squared(positions_[object], viewpoint->at)),
                      viewpoint->lenses[placed.lens].radius()};
    if (!best || reach.distance / reach.radius < best->distance / best->radius) best = reach;
  }
  return best;
}

bool Space::covers(const Interest& interest, const Type& type, const Position& at) {
  return std::ranges::any_of(interest.viewpoints, [&](const auto& viewpoint) {
    const float radius = type.radius > 0 ? type.radius : viewpoint->radius;
    return distance_squared(at, viewpoint->at) <= radius * radius;
  });
}

float Space::closeness(const Interest& interest, Index object) const {
  const Placed& placed = types_[store_->type_index(object)];
  float nearest = placed.axes.empty() || interest.viewpoints.empty() ? 0 : INFINITY;
  for (const auto& viewpoint : interest.viewpoints) {
    const float radius = placed.radius > 0 ? placed.radius : viewpoint->radius;
    nearest = std::min(nearest, distance_squared(positions_[object], viewpoint->at) / (radius * radius));
  }
  return 1 / (1 + 12 * nearest) + 0.1F;
}

}  // namespace replicate::impl
