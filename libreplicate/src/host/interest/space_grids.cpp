#include "host/interest/space_grids.h"

#include "base/mix.h"
#include "base/trim.h"

namespace replicate::impl {
namespace {

// The other spaces take turns at being tidied, so that many small ones cost no more than one large one.
constexpr std::uint32_t kStepsBetweenTurns = 32;
// However few objects a grid has, so many are tidied at a time.
constexpr std::size_t kLeastTidiedInFirst = 64;
constexpr std::size_t kLeastTidiedInOthers = 4;

}  // namespace

SpaceGrids::SpaceGrids(GridEntries& entries, std::size_t flat_axis, std::vector<float> least_ratios,
                       const Kernels& kernels)
    : entries_(&entries), flat_axis_(flat_axis), least_ratios_(std::move(least_ratios)), kernels_(&kernels) {
  fill(first_);
}

void SpaceGrids::fill(GridSet& set) const {
  for (const float ratio : least_ratios_)
    set.grids.push_back(std::make_unique<Grid>(*entries_, flat_axis_, ratio, *kernels_));
}

GridSet* SpaceGrids::enter(rep_space space) {
  if (space == 0) return nullptr;
  std::unique_ptr<GridSet>& set = others_[space];
  if (!set) {
    set = std::make_unique<GridSet>();
    set->space = space;
    fill(*set);
  }
  ++set->users;
  return set.get();
}

void SpaceGrids::leave(GridSet* set) {
  if (set != nullptr && --set->users == 0) changed_.push_back(set->space);
}

void SpaceGrids::note_observers(const GridSet* set) {
  if (set != nullptr) changed_.push_back(set->space);
}

void SpaceGrids::end_step(const BitSet& edited) {
  for (const auto& grid : first_.grids) {
    grid->suit_slack();
    grid->tidy(edited, 1, kLeastTidiedInFirst);
  }
  if (others_.empty()) return;
  for (const rep_space space : changed_) {
    const auto found = others_.find(space);
    if (found == others_.end()) continue;
    for (const auto& grid : found->second->grids) grid->suit_slack();
    if (found->second->users == 0) others_.erase(found);
  }
  changed_.clear();
  trim_scratch(changed_);
  trim_table(others_);
  ++steps_;
  for (const auto& [space, set] : others_) {
    if ((mix(space) + steps_) % kStepsBetweenTurns != 0) continue;
    for (const auto& grid : set->grids) grid->tidy(edited, kStepsBetweenTurns, kLeastTidiedInOthers);
  }
}

}  // namespace replicate::impl
