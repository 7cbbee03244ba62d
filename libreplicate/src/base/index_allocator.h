// Allocates indices into arrays. The host takes one when an object is spawned or enters a client's view, and gives it
// back when the object has gone.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/bit_set.h"

namespace replicate::impl {

// Low indices are reused before high ones, so that the arrays can shrink again after a peak.
class IndexAllocator {
 public:
  // Every index in use is below this, so it is the length that the arrays need.
  std::uint32_t extent() const { return extent_; }
  bool has_free() const { return !low_.empty() || high_count_ != 0; }

  std::uint32_t take() {
    if (!has_free()) return extent_++;
    if (low_.empty()) return take_high(high_.first());
    const std::uint32_t index = low_.back();
    low_.pop_back();
    return index;
  }

  // Takes one index in particular, which must not be in use.
  void take(std::uint32_t index) {
    if (index >= extent_) {
      const std::uint32_t skipped = std::exchange(extent_, index + 1);
      for (std::uint32_t each = skipped; each < index; ++each) give_back(each);
    } else if (index < kLow) {
      std::erase(low_, index);
    } else {
      take_high(index);
    }
  }

  void give_back(std::uint32_t index) {
    if (index < kLow) return low_.push_back(index);
    high_.resize(extent_);
    high_.set(index);
    ++high_count_;
    while (high_.test(extent_ - 1)) take_high(--extent_);
  }

  // The free indices, in the order in which `take` would return them.
  std::vector<std::uint32_t> free_indices() const {
    std::vector<std::uint32_t> all(low_.rbegin(), low_.rend());
    high_.for_each([&](std::uint32_t index) { all.push_back(index); });
    return all;
  }
  // Makes a new allocator carry on from another's `extent` and `free_indices`.
  void restore(std::uint32_t extent, std::span<const std::uint32_t> free) {
    extent_ = extent;
    for (std::size_t i = free.size(); i-- > 0;) give_back(free[i]);
  }

 private:
  // Arrays this short are not worth shrinking. Free indices below it are therefore kept on a plain stack.
  static constexpr std::uint32_t kLow = 1024;

  std::uint32_t take_high(std::uint32_t index) {
    high_.reset(index);
    --high_count_;
    return index;
  }

  std::uint32_t extent_ = 0;
  std::uint32_t high_count_ = 0;
  std::vector<std::uint32_t> low_;  // The free indices below kLow.
  SparseBitSet high_;               // The free indices from kLow up.
};

}  // namespace replicate::impl
