#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/bit_set.h"
#include "base/trim.h"

namespace replicate::impl {

// Hands out indices for arrays. Low ones are used again first, so that the arrays can shrink after a peak.
class IndexAllocator {
 public:
  // No index in use is as high as this.
  std::uint32_t extent() const { return extent_; }
  bool has_free() const { return !stack_.empty() || (!heap_.empty() && heap_.front() < extent_); }

  std::uint32_t take() {
    if (!has_free()) {
      heap_.clear();
      return extent_++;
    }
    std::vector<std::uint32_t>& list = stack_.empty() ? heap_ : stack_;
    if (stack_.empty()) {
      free_.reset(heap_.front());
      std::ranges::pop_heap(heap_, std::greater());
    }
    const std::uint32_t index = list.back();
    list.pop_back();
    return index;
  }

  void give_back(std::uint32_t index) {
    if (index < kLow) return stack_.push_back(index);
    free_.reserve(extent_);
    free_.set(index);
    heap_.push_back(index);
    std::ranges::push_heap(heap_, std::greater());
    while (free_.test(extent_ - 1)) free_.reset(--extent_);
    if (heap_.size() <= 2 * std::size_t{extent_ - kLow}) return;
    std::erase_if(heap_, [&](std::uint32_t each) { return each >= extent_; });
    std::ranges::make_heap(heap_, std::greater());
    trim(heap_);
  }

 private:
  // Arrays of this length are not worth shrinking, so below it the last index that came free goes first.
  static constexpr std::uint32_t kLow = 1024;

  std::uint32_t extent_ = 0;
  std::vector<std::uint32_t> stack_;
  std::vector<std::uint32_t> heap_;  // The other free ones. Those from `extent_` up no longer count.
  BitSet free_;                      // Those in the heap that count.
};

}  // namespace replicate::impl
