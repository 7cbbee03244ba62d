// The grids of every space. Each space has its own, so objects and viewpoints at the same coordinates in different
// spaces never meet. SpatialIndex makes a space's grids when it first puts something there, and they are dropped at the
// end of the step in which the last thing leaves.
#pragma once

#include <memory>
#include <vector>

#include <replicate/c/base.h>
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "host/interest/grid.h"

namespace replicate::impl {

// The grids of one space: one for each class of radius.
struct GridSet {
  Grid& operator[](std::size_t index) const { return *grids[index]; }

  boost::container::small_vector<std::unique_ptr<Grid>, 2> grids;
  rep_space space = 0;
  std::size_t users = 0;  // The objects and connections that are placed here. Space 0 does not count them.
};

class SpaceGrids {
 public:
  // Each set has one grid for each of `least_ratios`. Grid's constructor explains the arguments.
  SpaceGrids(GridEntries& entries, std::size_t flat_axis, std::vector<float> least_ratios, const Kernels& kernels);

  // The set of space 0, which is always there.
  const GridSet& first() const { return first_; }
  // Adds a user to the set of a space. It returns null for space 0, which `leave` accepts.
  GridSet* enter(rep_space space);
  void leave(GridSet* set);
  // Call it when observers have been placed in a set, or removed.
  void note_observers(const GridSet* set);
  // Call it after placing observers. `edited` has the objects that were edited since the last send.
  void end_step(const BitSet& edited);

  // Calls visit(set) for the set of a space, if it has one. REP_ALL_SPACES stands for every set.
  template <class Visit>
  void for_space(rep_space space, Visit visit) const {
    if (space == 0 || space == REP_ALL_SPACES) visit(first_);
    if (space == REP_ALL_SPACES) {
      for (const auto& [number, set] : others_) visit(*set);
    } else if (const auto found = others_.find(space); found != others_.end()) {
      visit(*found->second);
    }
  }

 private:
  void fill(GridSet& set) const;

  GridEntries* entries_;
  std::size_t flat_axis_;
  std::vector<float> least_ratios_;
  const Kernels* kernels_;
  GridSet first_;
  boost::unordered_flat_map<rep_space, std::unique_ptr<GridSet>> others_;
  std::vector<rep_space> changed_;  // The other spaces whose observers changed in this step, or whose users all left.
  std::uint32_t steps_ = 0;
};

}  // namespace replicate::impl
