// The bytes of one connection's transfers that are waiting to be sent, and the order in which they go. FragmentSender
// adds a transfer's bytes when it starts, adds them again when they are lost, and takes them as packets have room.
//
// There are several queues, which take turns by the fragment. Within a queue, lost bytes go first, and then the
// transfers in the order in which they started.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "base/trim.h"
#include "codec/state/change_record.h"

namespace replicate::impl {

// Some bytes of a transfer, which are waiting or are in a packet whose fate is not yet known.
struct FragmentRange {
  std::uint32_t lane = 0;
  Stamp made_at = 0;  // Tells its transfer from a later one in the same lane.
  Range range;
};

class FragmentQueues {
 public:
  static constexpr std::uint32_t kCount = 8;

  bool empty() const { return ranges_ == 0; }
  std::size_t bytes() const { return bytes_; }
  std::size_t bytes_in(std::uint32_t queue) const { return queues_[queue].bytes; }

  void push_back(std::uint32_t queue, const FragmentRange& range) { insert(queues_[queue], 0, range); }
  void push_front(std::uint32_t queue, const FragmentRange& range) {
    insert(queues_[queue], queues_[queue].ranges.size(), range);
  }

  // The range that goes next. There must be one.
  const FragmentRange& front() const { return queues_[next_queue()].ranges.back(); }
  // Removes so many bytes from the start of `front`, and passes the turn on.
  void take(std::uint32_t count) {
    const std::uint32_t index = next_queue();
    turn_ = (index + 1) % kCount;
    Queue& queue = queues_[index];
    Range& range = queue.ranges.back().range;
    range = {range.first + count, range.count - count};
    queue.bytes -= count;
    bytes_ -= count;
    if (range.count != 0) return;
    queue.ranges.pop_back();
    --ranges_;
    trim(queue.ranges);
  }

  template <class Test>
  void erase_if(Test test) {
    for (Queue& queue : queues_) {
      ranges_ -= std::erase_if(queue.ranges, test);
      bytes_ -= std::exchange(queue.bytes, 0);
      for (const FragmentRange& each : queue.ranges) queue.bytes += each.range.count;
      bytes_ += queue.bytes;
    }
  }

 private:
  struct Queue {
    std::vector<FragmentRange> ranges;  // The last goes first. They are few, unless many have just been lost.
    std::size_t bytes = 0;
  };

  void insert(Queue& queue, std::size_t place, const FragmentRange& range) {
    queue.ranges.insert(queue.ranges.begin() + static_cast<std::ptrdiff_t>(place), range);
    queue.bytes += range.range.count;
    bytes_ += range.range.count;
    ++ranges_;
  }
  std::uint32_t next_queue() const {
    std::uint32_t index = turn_;
    while (queues_[index].ranges.empty()) index = (index + 1) % kCount;
    return index;
  }

  std::size_t ranges_ = 0;
  std::size_t bytes_ = 0;
  std::uint32_t turn_ = 0;  // The queue that is tried first.
  std::array<Queue, kCount> queues_;
};

}  // namespace replicate::impl
