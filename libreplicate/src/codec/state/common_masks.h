#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace replicate::impl {

// For each type, the set of variables that most often change together, which the packed encoding names in one bit.
class CommonMasks {
 public:
  explicit CommonMasks(std::size_t types) : masks_(types), votes_(types) {}

  // A majority vote, so the order of a step's edits does not decide it.
  void vote(std::size_t type, std::uint64_t mask) {
    if (mask == masks_[type]) {
      ++votes_[type];
    } else if (--votes_[type] < 0) {
      masks_[type] = mask;
      votes_[type] = 0;
    }
  }
  // Between steps, so that the vote follows a game whose behaviour changes.
  void forget() {
    for (int& votes : votes_) votes = std::min(votes, 64);
  }
  std::span<const std::uint64_t> masks() const { return masks_; }

 private:
  std::vector<std::uint64_t> masks_;
  std::vector<int> votes_;
};

}  // namespace replicate::impl
