// Packets that wait to go into a WebSocket message, kept as the frames that they will be there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "frames.h"

namespace replicate::web_impl::websocket {

class FrameQueue {
 public:
  void push(Traffic traffic, PacketBytes packet) { append_frame(bytes_, traffic, packet); }

  // Moves the oldest frames to the end of the message, for as long as it stays within `limit` bytes.
  void move_to(std::vector<std::uint8_t>& message, std::size_t limit) {
    std::size_t end = start_;
    while (end < bytes_.size()) {
      const std::size_t next = end + kFrameHeader + ((bytes_[end] * 256U + bytes_[end + 1]) & 0x3fffU);
      if (message.size() + (next - start_) > limit) break;
      end = next;
    }
    message.insert(message.end(), bytes_.data() + start_, bytes_.data() + end);
    start_ = end;
    if (empty()) return clear();
    if (start_ < size()) return;
    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(start_));
    start_ = 0;
  }

  // Keeps the memory that an ordinary tick needs, and gives back that of a burst.
  void clear() {
    if (bytes_.capacity() > kMaxWebSocketMessage) bytes_ = std::vector<std::uint8_t>();
    bytes_.clear();
    start_ = 0;
  }

  std::size_t size() const { return bytes_.size() - start_; }
  bool empty() const { return size() == 0; }

 private:
  std::vector<std::uint8_t> bytes_;
  std::size_t start_ = 0;
};

}  // namespace replicate::web_impl::websocket
