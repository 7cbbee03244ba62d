#pragma once

#include <algorithm>
#include <deque>
#include <iterator>

namespace replicate::impl {

// A queue that gives its memory back after a burst. A std::deque alone keeps the index of its blocks for ever.
template <class T>
class TrimmedQueue {
 public:
  void push(T&& item) {
    items_.push_back(std::move(item));
    longest_ = std::max(longest_, ++size_);
  }
  T& front() { return items_.front(); }
  void pop() {
    items_.pop_front();
    if (--size_ > longest_ / 64 || longest_ < kLeastTrimmed) return;
    items_ = std::deque<T>(std::move_iterator(items_.begin()), std::move_iterator(items_.end()));
    longest_ = size_;
  }
  template <class Condition>
  void erase_if(Condition condition) {
    size_ -= std::erase_if(items_, condition);
  }

  std::size_t size() const { return size_; }
  bool empty() const { return items_.empty(); }

 private:
  static constexpr std::size_t kLeastTrimmed = 1024;

  std::deque<T> items_;
  std::size_t size_ = 0;  // A deque works its own out anew each time, which shows in the cost of a notice.
  std::size_t longest_ = 0;
};

}  // namespace replicate::impl
