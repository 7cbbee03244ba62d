#pragma once

#include <algorithm>
#include <map>

#include "base/fifo.h"
#include "codec/state/change_record.h"

namespace replicate::impl {

// The objects with a history that were in one view until lately, and so may still be rewound for its client.
class PastVisibility {
 public:
  void add(rep_id id, Stamp entered, Stamp left) { order_.push(by_id_.emplace(id, Interval{entered, left})); }
  void forget_older_than(Stamp ticks, Stamp now) {
    if (order_.empty()) return;
    for (; !order_.empty() && now - order_[0]->second.left > ticks; order_.pop()) by_id_.erase(order_[0]);
    order_.trim();
  }
  bool saw(rep_id id, Stamp then) const {
    const auto [first, end] = by_id_.equal_range(id);
    return std::any_of(first, end,
                       [&](const auto& each) { return each.second.entered <= then && then < each.second.left; });
  }

 private:
  struct Interval {
    Stamp entered = 0;
    Stamp left = 0;
  };

  std::multimap<rep_id, Interval> by_id_;
  Fifo<std::multimap<rep_id, Interval>::iterator> order_;  // Oldest first.
};

}  // namespace replicate::impl
