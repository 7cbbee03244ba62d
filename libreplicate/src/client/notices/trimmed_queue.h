// A first-in, first-out queue that gives its memory back after a burst, such as the loading of a large world. A
// std::deque alone keeps the index of its blocks for ever. NoticeQueue and PlayoutQueue are built on it.
#pragma once

#include <algorithm>
#include <deque>
#include <iterator>

namespace replicate::impl {

template <class T>
class TrimmedQueue {
 public:
  void push(T&& item) {
    items_.push_back(std::move(item));
    longest_ = std::max(longest_, ++size_);
  }
  T& front() { return items_.front(); }
  // Once the queue has shrunk to a 64th of its greatest length, the rest moves to a new deque.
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
  // A deque computes its size on each call, which is a measurable share of the cost of a notice.
  std::size_t size_ = 0;
  std::size_t longest_ = 0;
};

}  // namespace replicate::impl
