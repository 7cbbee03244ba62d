#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "base/machine.h"
#include "base/trim.h"

namespace replicate::impl {

// A ring of plain values that stops allocating once it has seen its longest length.
template <class T>
class Fifo {
 public:
  void push(const T& item) {
    extend(1);
    (*this)[size_ - 1] = item;
  }
  // The caller fills in the new items.
  void extend(std::size_t count) {
    if (size_ + count > items_.size()) reallocate(size_ + count);
    size_ += count;
  }
  void pop(std::size_t count = 1) {
    head_ += count;
    size_ -= count;
  }

  // The oldest is at 0.
  T& operator[](std::size_t index) { return items_[(head_ + index) & (items_.size() - 1)]; }
  // Some items, as they lie before and after the ring's seam.
  std::array<std::span<T>, 2> spans(std::size_t first, std::size_t count) {
    const std::span<T> tail = std::span(items_).subspan(count != 0 ? (head_ + first) & (items_.size() - 1) : 0);
    const std::size_t before = std::min(count, tail.size());
    return {tail.first(before), std::span(items_).first(count - before)};
  }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // Gives back memory, if it is now much shorter than it has been.
  void trim() {
    if (items_.size() * sizeof(T) > kKeptScratchBytes && items_.size() > 8 * size_) reallocate(2 * size_);
  }

  void prefetch(std::size_t first, std::size_t count) {
    for (const std::span<T> span : spans(first, count)) prefetch_memory(span.data(), span.size_bytes());
  }

 private:
  void reallocate(std::size_t least) {
    std::vector<T> items(std::bit_ceil(least));
    for (std::size_t i = 0; i < size_; ++i) items[i] = (*this)[i];
    items_.swap(items);
    head_ = 0;
  }

  std::vector<T> items_;  // A power of two.
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace replicate::impl
