// For each type, the set of variables that most often change together. The host counts each step's edits here when the
// step ends. An encoding may then give that set a short name, as the packed one does with a single bit.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace replicate::impl {

class CommonMasks {
 public:
  explicit CommonMasks(std::size_t types) : masks_(types), votes_(types) {}

  // Counts one edit, whose mask has a bit for each variable that changed. This is Boyer and Moore's majority vote: a
  // mask that most edits share wins, in whatever order they come.
  void vote(std::size_t type, std::uint64_t mask) {
    if (mask == masks_[type]) {
      ++votes_[type];
    } else if (--votes_[type] < 0) {
      masks_[type] = mask;
      votes_[type] = 0;
    }
  }
  // Limits the winner's lead. Call it between steps, so that the vote follows a game whose behaviour changes.
  void limit_leads() {
    for (int& votes : votes_) votes = std::min(votes, 64);
  }
  // By the index of the type.
  std::span<const std::uint64_t> masks() const { return masks_; }

 private:
  std::vector<std::uint64_t> masks_;
  std::vector<int> votes_;
};

}  // namespace replicate::impl
