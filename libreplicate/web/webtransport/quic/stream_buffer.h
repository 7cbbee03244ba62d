// Holds what has been written to one stream until the peer acknowledges it. ngtcp2 keeps pointers to the bytes in order
// to send them again, so they lie in blocks that never move.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

namespace replicate::web_impl::quic {

class StreamBuffer {
 public:
  void append(std::span<const std::uint8_t> bytes) {
    while (!bytes.empty()) {
      if (written_ % kBlockSize == 0) blocks_.emplace_back().reserve(kBlockSize);
      std::vector<std::uint8_t>& block = blocks_.back();
      const auto part = bytes.first(std::min(bytes.size(), kBlockSize - block.size()));
      block.insert(block.end(), part.begin(), part.end());
      written_ += part.size();
      bytes = bytes.subspan(part.size());
    }
  }

  // The first of the bytes that have not been sent, up to the end of their block.
  std::span<const std::uint8_t> next() const {
    if (unsent() == 0) return {};
    const auto index = static_cast<std::size_t>(sent_ / kBlockSize - acknowledged_ / kBlockSize);
    return std::span(blocks_[index]).subspan(static_cast<std::size_t>(sent_ % kBlockSize));
  }

  void mark_sent(std::size_t count) { sent_ += count; }

  // ngtcp2 reports acknowledgements in the stream's order.
  void acknowledge(std::uint64_t count) {
    const std::uint64_t whole_blocks = (acknowledged_ + count) / kBlockSize - acknowledged_ / kBlockSize;
    blocks_.erase(blocks_.begin(), blocks_.begin() + static_cast<std::ptrdiff_t>(whole_blocks));
    acknowledged_ += count;
  }

  std::size_t unsent() const { return static_cast<std::size_t>(written_ - sent_); }
  std::size_t in_flight() const { return static_cast<std::size_t>(sent_ - acknowledged_); }

 private:
  static constexpr std::size_t kBlockSize = 2048;

  std::deque<std::vector<std::uint8_t>> blocks_;  // The first holds the first byte that is not acknowledged.
  // These are offsets in the stream.
  std::uint64_t acknowledged_ = 0;
  std::uint64_t sent_ = 0;
  std::uint64_t written_ = 0;
};

}  // namespace replicate::web_impl::quic
