// Counts the memory that ngtcp2 holds for one connection. Flow control bounds the peer's data, but not all of ngtcp2's
// records of it, nor the replies that a peer can provoke and never acknowledge. A connection looks at this count after
// each packet, and ends itself when it is too high.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>

#include "webtransport/quic/library.h"

namespace replicate::web_impl::quic {

class MemoryMeter {
 public:
  MemoryMeter() = default;
  MemoryMeter(const MemoryMeter&) = delete;
  MemoryMeter& operator=(const MemoryMeter&) = delete;

  const ngtcp2_mem* allocator() const { return &allocator_; }
  std::size_t bytes() const { return bytes_; }

 private:
  // It stands before each allocation.
  struct alignas(std::max_align_t) Header {
    std::size_t size;
  };

  static Header* header_of(void* memory) { return memory != nullptr ? static_cast<Header*>(memory) - 1 : nullptr; }

  static void* reallocate(void* memory, std::size_t size, void* meter) {
    const std::size_t old_size = memory != nullptr ? header_of(memory)->size : 0;
    auto* header = static_cast<Header*>(std::realloc(header_of(memory), sizeof(Header) + size));
    if (header == nullptr) return nullptr;
    header->size = sizeof(Header) + size;
    static_cast<MemoryMeter*>(meter)->bytes_ += header->size - old_size;
    return header + 1;
  }

  static void* allocate(std::size_t size, void* meter) { return reallocate(nullptr, size, meter); }

  static void* allocate_zeroed(std::size_t count, std::size_t size, void* meter) {
    void* memory = allocate(count * size, meter);
    return memory != nullptr ? std::memset(memory, 0, count * size) : nullptr;
  }

  static void release(void* memory, void* meter) {
    if (memory == nullptr) return;
    static_cast<MemoryMeter*>(meter)->bytes_ -= header_of(memory)->size;
    std::free(header_of(memory));
  }

  ngtcp2_mem allocator_{this, allocate, release, allocate_zeroed, reallocate};
  std::size_t bytes_ = 0;
};

}  // namespace replicate::web_impl::quic
