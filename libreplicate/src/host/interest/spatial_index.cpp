#include "host/interest/spatial_index.h"

#include <set>

namespace replicate::impl {
namespace {

constexpr std::size_t kNoAxis = 3;

// Clamps a type's radius to the limits that a viewpoint's has. A radius of 0, which means none, stays 0.
float radius_of(const Type& type) { return type.radius > 0 ? std::clamp(type.radius, 1e-6F, 1e18F) : 0; }

}  // namespace

SpatialIndex::SpatialIndex(const Schema& schema, const Store& store, rep_axes axes, const Kernels& kernels)
    : store_(&store),
      ignored_axis_(axes == REP_AXES_XY   ? 2
                    : axes == REP_AXES_XZ ? 1
                                          : kNoAxis),
      grids_(make_grids(schema, kernels)) {
  for (const Type* type : schema.objects) {
    SpatialType& spatial = types_.emplace_back(SpatialType{.axes = axes_of(*type), .radius = radius_of(*type)});
    if (type->position.empty()) continue;
    spatial.by_distance = type->audience == Audience::Nearby;
    spatial.grid_index = grid_for(spatial.radius);
    spatial.grid = &grids_.first()[spatial.grid_index];
    if (spatial.radius > 0)
      spatial.scale = radii_[spatial.grid_index] / spatial.radius * (radii_[spatial.grid_index] / spatial.radius);
  }
}

// It also fills in `radii_`.
SpaceGrids SpatialIndex::make_grids(const Schema& schema, const Kernels& kernels) {
  std::set<float> radii;
  bool any_3d = false;
  for (const auto& type : schema.types) {
    if (!type->position.empty()) radii.insert(radius_of(*type));
    any_3d = any_3d || type->position.size() == 3;
  }
  const std::size_t flat_axis = ignored_axis_ == kNoAxis && !any_3d ? 2 : ignored_axis_;
  std::vector<float> least_ratios;
  for (auto first = radii.begin(); first != radii.end();) {
    const auto end = radii.upper_bound(2 * *first);
    radii_.push_back(*std::prev(end));
    least_ratios.push_back(*first > 0 ? *first / radii_.back() : 1);
    first = end;
  }
  return {entries_, flat_axis, std::move(least_ratios), kernels};
}

std::size_t SpatialIndex::grid_for(float radius) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(radii_, radius) - radii_.begin());
}

Position SpatialIndex::project(Position at) const {
  if (ignored_axis_ != kNoAxis) at[ignored_axis_] = 0;
  return at;
}

SpatialIndex::Axes SpatialIndex::axes_of(const Type& type) const {
  Axes axes;
  for (std::size_t i = 0; i < type.position.size(); ++i) {
    // A position with two components always lies in the plane in which distance is measured.
    const std::size_t axis = i == 1 && type.position.size() == 2 && ignored_axis_ == 1 ? 2 : i;
    if (axis == ignored_axis_) continue;
    axes.offsets[axis] = type.layout.variables[type.position[i]].offset;
    axes.scalars[axis] = type.layout.variables[type.position[i]].scalar;
  }
  if (!type.position.empty() && type.layout.variables[type.position[0]].selector >= 0) {
    axes.layout = &type.layout;
    axes.first = &type.layout.variables[type.position[0]];
  }
  return axes;
}

void SpatialIndex::add(Index object, rep_space space) {
  note_touched({&object, 1});
  const SpatialType& spatial = types_[store_->type_index(object)];
  if (spatial.axes.empty()) return;
  GridEntry& entry = entries_.add(object) = {};
  read(spatial.axes, store_->value(object), entry.at);
  enter_space(object, space);
}

void SpatialIndex::set_space(Index object, rep_space space) {
  const GridSet* set = set_of(object);
  if (types_[store_->type_index(object)].axes.empty() || (set != nullptr ? set->space : 0) == space) return;
  note_touched({&object, 1});
  leave_space(object);
  enter_space(object, space);
}

void SpatialIndex::enter_space(Index object, rep_space space) {
  const SpatialType& spatial = types_[store_->type_index(object)];
  if (GridSet* set = grids_.enter(space)) {
    if (object >= placements_.size()) placements_.resize(object + 1);
    placements_[object] = {set, &(*set)[spatial.grid_index]};
  }
  if (spatial.by_distance) grid_of(object, spatial).insert(object, spatial.scale);
}

void SpatialIndex::leave_space(Index object) {
  if (types_[store_->type_index(object)].by_distance) grid_of(object).erase(object);
  if (set_of(object) == nullptr) return;
  grids_.leave(std::exchange(placements_[object], {}).set);
}

void SpatialIndex::move_anchors(Moves& moves) {
  for (const Index object : moves.needing_anchors) Grid::prefetch_cell(entries_[object]);
  for (const Index object : moves.needing_anchors) Grid::prefetch_blocks(entries_[object]);
  for (const Index object : moves.needing_anchors) {
    Grid& grid = grid_of(object);
    if (!grid.try_move_anchor(object, grid.next_anchor(entries_[object]), moves.pending))
      moves.changing_cell.push_back(object);
  }
  moves.needing_anchors.clear();
}

void SpatialIndex::collect(Moves& moves) {
  moves.pending.deliver();
  changing_cell_.insert(changing_cell_.end(), moves.changing_cell.begin(), moves.changing_cell.end());
  leaving_anchor_.insert(leaving_anchor_.end(), moves.leaving_anchor.begin(), moves.leaving_anchor.end());
  moves.changing_cell.clear();
  moves.leaving_anchor.clear();
}

// The objects are taken in order of index, so that the grids do not depend on how the workers shared them out.
void SpatialIndex::finish_moves() {
  std::ranges::sort(changing_cell_);
  for (const Index object : changing_cell_)
    grid_of(object).move_to_other_cell(object, grid_of(object).next_anchor(entries_[object]));
  changing_cell_.clear();
  std::ranges::sort(leaving_anchor_);
  for (const Index object : leaving_anchor_) grid_of(object).add_off_anchor(object);
  leaving_anchor_.clear();
}

void SpatialIndex::remove(Index object) {
  note_touched({&object, 1});
  if (types_[store_->type_index(object)].axes.empty()) return;
  leave_space(object);
  entries_.remove(object);
}

void SpatialIndex::announce(Index object) {
  if (types_[store_->type_index(object)].by_distance) grid_of(object).announce(object);
}

void SpatialIndex::note_touched(std::span<const Index> objects) {
  touched_.reserve(store_->capacity());
  for (const Index object : objects) touched_.set(object);
  touched_list_.insert(touched_list_.end(), objects.begin(), objects.end());
}

void SpatialIndex::forget_touched() {
  if (touched_list_.size() > touched_.words().size()) {
    std::ranges::fill(touched_.words(), 0);
  } else {
    for (const Index object : touched_list_) touched_.reset(object);
  }
  touched_list_.clear();
}

void SpatialIndex::end_step() { grids_.end_step(touched_); }

// Where spaces differ, the lowest that has a viewpoint decides.
float SpatialIndex::cell_size(const Type& type) const {
  const SpatialType& spatial = types_[type.index];
  if (!spatial.by_distance) return 0;
  const GridSet* chosen = nullptr;
  grids_.for_space(REP_ALL_SPACES, [&](const GridSet& set) {
    if (set[spatial.grid_index].has_observers() && (chosen == nullptr || set.space < chosen->space)) chosen = &set;
  });
  return (chosen != nullptr ? *chosen : grids_.first())[spatial.grid_index].cell_size();
}

void SpatialIndex::find_objects(const Box& box, std::vector<Index>& objects) const {
  grids_.for_space(REP_ALL_SPACES, [&](const GridSet& set) {
    for (const auto& grid : set.grids) grid->find_objects(box, objects);
  });
  for (std::size_t type = 0; type < types_.size(); ++type) {
    if (types_[type].by_distance || types_[type].axes.empty()) continue;
    objects.insert(objects.end(), store_->members(type).begin(), store_->members(type).end());
  }
}

// Marks as changed the viewpoints whose objects have moved. It goes through whichever list is shorter: the viewpoints,
// or the touched objects.
void SpatialIndex::follow_objects(Viewpoints& viewpoints) const {
  const auto follow = [&](Viewpoint& viewpoint) {
    const Index object = index_of(viewpoint.follows);
    if (viewpoint.follows != 0 && viewpoint.radius != 0 && touched_.test(object) && entries_[object].at != viewpoint.at)
      viewpoints.note_change(viewpoint);
  };
  if (viewpoints.all().size() <= 2 * touched_list_.size()) {
    for (const auto& viewpoint : viewpoints.all()) follow(*viewpoint);
    return;
  }
  for (const Index object : touched_list_) {
    if (Viewpoint* viewpoint = viewpoints.find(store_->id(object))) follow(*viewpoint);
  }
}

bool SpatialIndex::try_move_viewpoints(Interest& interest) {
  Viewpoints& viewpoints = interest.viewpoints;
  follow_objects(viewpoints);
  const GridSet& grids = grids_of(interest);
  bool done = true;
  for (Viewpoint* viewpoint : viewpoints.changed()) {
    if (viewpoint->follows != 0 && viewpoint->radius != 0) viewpoint->at = entries_[index_of(viewpoint->follows)].at;
    done = done && viewpoint->radius != 0 && viewpoint->radius == viewpoint->placed_radius;
    for (std::size_t i = 0; i < viewpoint->observers.size() && viewpoint->radius != 0; ++i) {
      done =
          grids[i].try_move_observer(viewpoint->observers[i], viewpoint->at, observer_radius(i, viewpoint->radius)) &&
          done;
    }
  }
  // With many viewpoints, `finish_viewpoints` reads the grid, so it must wait until all workers have finished.
  if (!done || viewpoints.all().size() > kFewViewpoints) return viewpoints.changed().empty();
  finish_viewpoints(interest);
  return true;
}

void SpatialIndex::place_viewpoints(Interest& interest) {
  auto& changed = interest.viewpoints.changed();
  const GridSet& grids = grids_of(interest);
  grids_.note_observers(interest.grids);
  const auto place = [&](Viewpoint* viewpoint) {
    viewpoint->observers.resize(radii_.size());
    for (std::size_t i = 0; i < radii_.size(); ++i) {
      Observer& observer = viewpoint->observers[i];
      if (viewpoint->radius == 0) {
        grids[i].remove_observer(observer);
      } else {
        grids[i].place_observer(observer, *viewpoint, viewpoint->at, observer_radius(i, viewpoint->radius),
                                interest.recheck);
      }
    }
    if (viewpoint->radius != 0) return false;
    interest.viewpoints.erase(*viewpoint);
    if (interest.viewpoints.all().size() <= kFewViewpoints) interest.boundary_is_stale = true;
    return true;
  };
  changed.erase(std::remove_if(changed.begin(), changed.end(), place), changed.end());
}

// A viewpoint that has moved may have come within range of objects in the boundary list, so the list must be measured
// again. If only a few of many viewpoints have moved, it is quicker to ask the grid for those objects.
void SpatialIndex::finish_viewpoints(Interest& interest) const {
  auto& changed = interest.viewpoints.changed();
  const bool few = changed.size() * kFewViewpoints < interest.viewpoints.all().size();
  if (!few && !changed.empty()) interest.boundary_is_stale = true;
  for (Viewpoint* viewpoint : changed) {
    for (std::size_t i = 0; few && viewpoint->placed_radius != 0 && i < radii_.size(); ++i) {
      grids_of(interest)[i].report_entering(viewpoint->observers[i], viewpoint->placed_at,
                                            observer_radius(i, viewpoint->placed_radius), viewpoint->at);
    }
    viewpoint->placed_at = viewpoint->at;
    viewpoint->placed_radius = viewpoint->radius;
    viewpoint->changed = false;
  }
  changed.clear();
}

void SpatialIndex::remove_viewpoints(Interest& interest) {
  for (const auto& viewpoint : interest.viewpoints.all()) {
    viewpoint->radius = 0;
    interest.viewpoints.note_change(*viewpoint);
  }
  place_viewpoints(interest);
  grids_.leave(std::exchange(interest.grids, nullptr));
}

void SpatialIndex::reset_viewpoints(Interest& interest, rep_space space) {
  for (const auto& viewpoint : interest.viewpoints.all()) {
    for (std::size_t i = 0; i < viewpoint->observers.size(); ++i)
      grids_of(interest)[i].remove_observer(viewpoint->observers[i]);
    viewpoint->placed_radius = 0;
    interest.viewpoints.note_change(*viewpoint);
  }
  interest.boundary.clear();
  grids_.note_observers(interest.grids);
  grids_.leave(std::exchange(interest.grids, grids_.enter(space)));
}

// Calls visit(viewpoint) until it returns true, for at least those of a connection's viewpoints that are not far from a
// position. It goes through the connection's own list or the grid's, whichever is shorter.
template <class Visit>
void SpatialIndex::for_viewpoints_near(const Interest& interest, const Grid& grid, const Position& at, Visit visit) {
  const auto& all = interest.viewpoints.all();
  std::size_t observers_here = 0;
  if (all.size() > kFewViewpoints) {
    grid.for_observers_at(at, [&](const std::vector<Observer*>& observers) { observers_here += observers.size(); });
  }
  // The grid also lists the observers of all other connections, and in a crowd those may be more.
  if (all.size() <= std::max(kFewViewpoints, observers_here)) {
    for (const auto& viewpoint : all) {
      if (visit(*viewpoint)) return;
    }
    return;
  }
  bool done = false;
  grid.for_observers_at(at, [&](const std::vector<Observer*>& observers) {
    for (std::size_t i = 0; !done && i < observers.size(); ++i) {
      done = observers[i]->reports_to(interest.recheck) && visit(observers[i]->viewpoint());
    }
  });
}

// measure(boundary) gives an object's Range by its true distance. The list is stale if a viewpoint has moved. If it is
// not, only the touched objects need to be measured.
template <class Measure>
void SpatialIndex::check_boundary(Interest& interest, bool stale, Measure measure) const {
  std::erase_if(interest.boundary, [&](BoundaryObject& boundary) {
    if (touched_.test(boundary.object)) {
      if (!store_->committed(boundary.object) || !types_[store_->type_index(boundary.object)].by_distance) return true;
      boundary = boundary_object(boundary.object);
    } else if (!stale) {
      return false;
    }
    const Range range = measure(boundary);
    if (range == Range::Within) interest.recheck.push_back(boundary.object);
    return range != Range::Near;
  });
}

void SpatialIndex::check_boundary(Interest& interest) const {
  const std::vector<BoundaryObject>& all = interest.boundary;
  const bool stale = std::exchange(interest.boundary_is_stale, false);
  if (!stale && 16 * touched_list_.size() < all.size() && std::ranges::none_of(touched_list_, [&](Index object) {
        return std::ranges::binary_search(all, object, {}, &BoundaryObject::object);
      })) {
    return;
  }
  const auto range_from = [](const Position& at, float own_radius, const BoundaryObject& boundary) {
    const double radius = boundary.radius > 0 ? boundary.radius : own_radius;
    const double distance = distance_squared(boundary.at, at);
    if (distance <= radius * radius) return Range::Within;
    return distance <= Grid::kSurelyNotNear * Grid::kSurelyNotNear * radius * radius ? Range::Near : Range::Far;
  };
  if (interest.viewpoints.all().size() == 1) {
    const Viewpoint& only = *interest.viewpoints.all().front();
    return check_boundary(interest, stale, [&, at = only.at, radius = only.radius](const BoundaryObject& boundary) {
      return range_from(at, radius, boundary);
    });
  }
  check_boundary(interest, stale, [&](const BoundaryObject& boundary) {
    Range best = Range::Far;
    for_viewpoints_near(interest, grid_of(boundary.object), entries_[boundary.object].anchor,
                        [&](const Viewpoint& viewpoint) {
                          best = std::max(best, range_from(viewpoint.at, viewpoint.radius, boundary));
                          return best == Range::Within;
                        });
    return best;
  });
}

SpatialIndex::Range SpatialIndex::range(const Interest& interest, Index object) const {
  const SpatialType& spatial = types_[store_->type_index(object)];
  Range best = Range::Far;
  if (!spatial.by_distance || set_of(object) != interest.grids) return best;
  const GridEntry& entry = entries_[object];
  for_viewpoints_near(interest, grid_of(object, spatial), entry.anchor, [&](const Viewpoint& viewpoint) {
    if (viewpoint.observers.empty()) return false;
    const Observer& observer = viewpoint.observers[spatial.grid_index];
    const double radius = spatial.radius > 0 ? spatial.radius : observer.radius();
    if (distance_squared(entry.at, viewpoint.at) <= radius * radius) {
      best = Range::Within;
    } else if (!observer.is_far(entry.anchor, spatial.scale)) {
      best = std::max(best, observer.is_near(entry.anchor, spatial.scale) ? Range::Near : Range::Lingering);
    }
    return best == Range::Within;
  });
  return best;
}

std::optional<SpatialIndex::Reach> SpatialIndex::reach(const Interest& interest, Index object) const {
  const SpatialType& spatial = types_[store_->type_index(object)];
  std::optional<Reach> best;
  if (!spatial.by_distance || set_of(object) != interest.grids) return best;
  const auto measure = [&](const Viewpoint& viewpoint) {
    if (viewpoint.observers.empty()) return false;
    const Reach reach{static_cast<float>(std::sqrt(distance_squared(entries_[object].at, viewpoint.at))),
                      spatial.radius > 0 ? spatial.radius : viewpoint.observers[spatial.grid_index].radius()};
    if (!best || reach.distance / reach.radius < best->distance / best->radius) best = reach;
    return false;
  };
  for_viewpoints_near(interest, grid_of(object, spatial), entries_[object].anchor, measure);
  if (best && best->distance <= best->radius) return best;
  for (const auto& viewpoint : interest.viewpoints.all()) measure(*viewpoint);
  return best;
}

void SpatialIndex::find_nearby(const Type& type, rep_space space, const Position& at,
                               std::vector<rep_connection>& connections) const {
  const float own = radius_of(type);
  const auto list = [&](const std::vector<Observer*>& observers) {
    for (const Observer* observer : observers) {
      const Viewpoint& viewpoint = observer->viewpoint();
      const double radius = own > 0 ? own : viewpoint.placed_radius;
      if (distance_squared(at, viewpoint.placed_at) <= radius * radius) connections.push_back(viewpoint.connection);
    }
  };
  grids_.for_space(space, [&](const GridSet& set) { set[grid_for(own)].for_observers_at(at, list); });
}

// Returns the least squared distance from a viewpoint, in radii. With many viewpoints, those that are far from the
// object are left out, which changes its closeness little.
float SpatialIndex::nearest_of_several(const Interest& interest, const SpatialType& spatial, const Position& at) const {
  float nearest = INFINITY;
  for_viewpoints_near(interest, grids_of(interest)[spatial.grid_index], at, [&](const Viewpoint& viewpoint) {
    nearest = std::min(nearest, radii_squared(viewpoint, spatial, at));
    return false;
  });
  return nearest;
}

}  // namespace replicate::impl
