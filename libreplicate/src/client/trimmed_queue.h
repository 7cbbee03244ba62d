#pragma once

#include <algorithm>
#include <deque>
#include <iterator>

namespace replicate::impl {

// A queue that gives its memory back after a burst. A std::deque alone keeps the index of its blocks for ever.
template <class T>
class TrimmedQueue {
 public:
  void push(T&& item) { items_.push_back(std::move(item)); }
  T& front() { return items_.front(); }
  void pop() {
    longest_ = std::max(longest_, items_.size());
    items_.pop_front();
    if (longest_ < kLeastTrimmed || items_.size() > longest_ / 64) return;
    items_ = std::deque<T>(std::move_iterator(items_.begin()), std::move_iterator(items_.end()));
    longest_ = 0;
  }
  template <class Condition>
  void erase_if(Condition condition) {
    longest_ = std::max(longest_, items_.size());
    std::erase_if(items_, condition);
  }

  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }

 private:
  static constexpr std::size_t kLeastTrimmed = 1024;

  std::deque<T> items_;
  std::size_t longest_ = 0;
};

}  // namespace replicate::impl
