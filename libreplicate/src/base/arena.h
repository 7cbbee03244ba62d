// Memory that is handed out in pieces and given back all at once. A message's borrowed strings and vectors point into
// one.
#pragma once

#include <algorithm>
#include <forward_list>
#include <string_view>

#include "base/bytes.h"

namespace replicate::impl {

// The pieces stay where they are when the arena is moved.
class Arena {
 public:
  // Returns zeroed bytes that are aligned to 16.
  std::uint8_t* allocate(std::size_t size) {
    constexpr std::size_t kLeastBlock = 256;
    size = round_up(size, 16);
    if (blocks_.empty() || blocks_.front().size() - used_ < size) {
      size_ += blocks_.emplace_front(std::max({size, kLeastBlock, size_ / 4})).size();
      used_ = 0;
    }
    used_ += size;
    return blocks_.front().data() + used_ - size;
  }
  // Returns a copy of the text, with a zero after it.
  std::string_view keep(std::string_view text) {
    auto* copy = reinterpret_cast<char*>(allocate(text.size() + 1));
    std::ranges::copy(text, copy);
    return {copy, text.size()};
  }

 private:
  std::forward_list<Buffer> blocks_;
  std::size_t used_ = 0;  // Of the first block.
  std::size_t size_ = 0;  // Of all blocks.
};

}  // namespace replicate::impl
