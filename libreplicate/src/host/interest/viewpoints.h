// The points from which one client sees the world. The game sets them during a step, and SpatialIndex places the
// changed ones in its grids when the step ends.
#pragma once

#include <memory>
#include <vector>

#include <replicate/c/base.h>
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/trim.h"
#include "host/interest/grid.h"

namespace replicate::impl {

struct Viewpoint {
  rep_id follows = 0;       // The object that it moves with, or 0 if it stays at a fixed position.
  std::uint32_t index = 0;  // The number by which the game names a fixed viewpoint.
  float radius = 0;         // It is 0 once the viewpoint is to be removed.
  Position at{};
  boost::container::small_vector<Observer, 1> observers;  // One for each grid, once it has been placed.
  bool changed = false;                                   // It is listed in Viewpoints::changed.
  float placed_radius = 0;                                // The radius at the end of the last step.
  Position placed_at{};                                   // The position at the end of the last step.
  rep_connection connection = 0;
  std::uint32_t listed_at = 0;  // Its index in Viewpoints::all.
};

// One connection's viewpoints, and which of them have changed since SpatialIndex last placed them.
class Viewpoints {
 public:
  // Most connections have one viewpoint. A list of one lies inside this object, and so costs no cache miss.
  template <class T>
  using List = boost::container::small_vector<T, 1>;

  // Adds or changes a viewpoint, or with a radius of 0 marks it for removal. `at` is ignored if it follows an object.
  void set(rep_connection connection, rep_id follows, std::uint32_t index, const Position& at, float radius) {
    Viewpoint* viewpoint = find(follows, index);
    if (viewpoint == nullptr) {
      if (radius == 0) return;
      viewpoint = all_.emplace_back(std::make_unique<Viewpoint>()).get();
      viewpoint->follows = follows;
      viewpoint->index = index;
      viewpoint->connection = connection;
      viewpoint->listed_at = static_cast<std::uint32_t>(all_.size() - 1);
      by_name_[{follows, index}] = viewpoint;
    }
    if (viewpoint->radius == radius && (follows != 0 || viewpoint->at == at)) return;
    if (follows == 0) viewpoint->at = at;
    viewpoint->radius = radius;
    note_change(*viewpoint);
  }
  void erase(const Viewpoint& viewpoint) {
    const std::uint32_t position = viewpoint.listed_at;
    by_name_.erase({viewpoint.follows, viewpoint.index});
    all_.back()->listed_at = position;
    std::swap(all_[position], all_.back());
    all_.pop_back();
    trim(all_);
    trim_table(by_name_);
  }

  Viewpoint* find(rep_id follows, std::uint32_t index = 0) const {
    const auto found = by_name_.find({follows, index});
    return found != by_name_.end() ? found->second : nullptr;
  }
  const List<std::unique_ptr<Viewpoint>>& all() const { return all_; }

  void note_change(Viewpoint& viewpoint) {
    if (!std::exchange(viewpoint.changed, true)) changed_.push_back(&viewpoint);
  }
  List<Viewpoint*>& changed() { return changed_; }

 private:
  List<std::unique_ptr<Viewpoint>> all_;
  List<Viewpoint*> changed_;
  boost::unordered_flat_map<std::pair<rep_id, std::uint32_t>, Viewpoint*> by_name_;
};

}  // namespace replicate::impl
