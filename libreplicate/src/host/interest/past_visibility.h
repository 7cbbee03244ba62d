// Remembers when objects with a history were in one client's view, after they have left it. Relevance adds to it when
// the tick is flushed. Lag compensation asks it, so that a client can have an object rewound only to a tick in which it
// saw that object.
#pragma once

#include <algorithm>
#include <map>

#include "base/fifo.h"
#include "codec/state/change_record.h"

namespace replicate::impl {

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
