// A first-in, first-out queue in a ring buffer. The host and the links use it for what they must remember of each
// packet from the time it is sent until it is acknowledged or lost.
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

// Items must be plain values, since popping one does not destroy it. The queue allocates only when it outgrows its
// buffer or is trimmed.
template <class T>
class Fifo {
 public:
  void push(const T& item) {
    extend(1);
    (*this)[size_ - 1] = item;
  }
  // Appends `count` items, which hold stale values until the caller fills them in.
  void extend(std::size_t count) {
    if (size_ + count > items_.size()) reallocate(size_ + count);
    size_ += count;
  }
  void pop(std::size_t count = 1) {
    head_ += count;
    size_ -= count;
  }

  // Index 0 is the oldest item.
  T& operator[](std::size_t index) { return items_[(head_ + index) & (items_.size() - 1)]; }
  // Returns `count` items from index `first`. They come as two spans, because they may wrap round the end of the
  // buffer.
  std::array<std::span<T>, 2> spans(std::size_t first, std::size_t count) {
    const std::span<T> tail = std::span(items_).subspan(count != 0 ? (head_ + first) & (items_.size() - 1) : 0);
    const std::size_t before = std::min(count, tail.size());
    return {tail.first(before), std::span(items_).first(count - before)};
  }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // Frees memory if the queue is much shorter than its buffer.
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

  std::vector<T> items_;  // Its size is 0 or a power of two, so a mask wraps an index.
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace replicate::impl
